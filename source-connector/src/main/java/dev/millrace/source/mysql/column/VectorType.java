package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Little-endian floats. MariaDB logs them as a VARBINARY. */
record VectorType(int dimensions) implements ColumnType {
    @Override
    public SchemaBuilder schema() {
        return ValueKind.VECTOR.builder().parameter(ValueKind.DIMENSIONS, Integer.toString(dimensions));
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.VECTOR
                || (storage.code() == BinlogType.VARCHAR && storage.size() == dimensions * Float.BYTES);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        write(ValueBytes.view(data, at, length), out.json());
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        write(ValueBytes.view(value, 0, value.length), out.json());
    }

    private static void write(ByteBuffer in, JsonWriter json) {
        json.open('[');
        while (in.hasRemaining()) {
            json.writeNumber(in.getFloat());
        }
        json.close(']');
    }
}
