package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.connect.data.SchemaBuilder;

/** A VECTOR is stored as little-endian floats. MariaDB logs it as a VARBINARY. */
record VectorType(int dimensions) implements ColumnType {
    @Override
    public ValueKind kind() {
        return ValueKind.VECTOR;
    }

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
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        writeSelected(Arrays.copyOfRange(data, at, at + length), out);
    }

    @Override
    public String select(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        ByteBuffer in = ValueBytes.view(value, 0, value.length);
        out.open('[');
        while (in.hasRemaining()) {
            out.writeNumber(in.getFloat());
        }
        out.close(']');
    }
}
