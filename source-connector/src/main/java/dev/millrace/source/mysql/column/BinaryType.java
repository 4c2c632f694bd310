package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.util.Base64;
import org.apache.kafka.connect.data.SchemaBuilder;

record BinaryType(StringStorage form) implements KeyType {
    @Override
    public SchemaBuilder schema() {
        return ValueKind.BYTES.builder();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return form.fits(storage);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        if (storage.isCompressed()) {
            writeSelected(form.inflate(data, at, length), out);
        } else if (storage.code() == BinlogType.CHAR && length != storage.size()) {
            writeSelected(padded(storage, data, at, length), out);
        } else {
            out.json().writeBinary(data, at, length);
        }
    }

    /** The binlog drops the zeros at the end of a BINARY(n). */
    static byte[] padded(BinlogType storage, byte[] data, int at, int length) {
        ValueBytes.require(length <= storage.size(), "a value is too long for its column");
        byte[] value = new byte[storage.size()];
        System.arraycopy(data, at, value, 0, length);
        return value;
    }

    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        out.json().writeBinary(value, 0, value.length);
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        return Base64.getDecoder().decode(rendered.asText());
    }

    @Override
    public String literal(byte[] value) {
        return ValueBytes.hexLiteral(value);
    }

    @Override
    public Object parameter(byte[] value) {
        return value;
    }
}
