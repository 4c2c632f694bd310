package dev.millrace.source.mysql.column;

import dev.millrace.core.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Little-endian floats. MariaDB logs them as a VARBINARY. */
record VectorType(int dimensions) implements ColumnType {
    @Override
    public SchemaBuilder schema() {
        return Kind.VECTOR.builder().parameter(Kind.DIMENSIONS, Integer.toString(dimensions));
    }

    @Override
    public boolean fits(Storage storage) {
        return storage.code() == Storage.VECTOR
                || (storage.code() == Storage.VARCHAR && storage.size() == dimensions * Float.BYTES);
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) throws IOException {
        write(Bytes.view(data, at, length), out.json());
    }

    @Override
    public void writeSelected(byte[] value, Output out) throws IOException {
        write(Bytes.view(value, 0, value.length), out.json());
    }

    private static void write(ByteBuffer in, JsonWriter json) {
        json.open('[');
        while (in.hasRemaining()) {
            json.writeNumber(in.getFloat());
        }
        json.close(']');
    }
}
