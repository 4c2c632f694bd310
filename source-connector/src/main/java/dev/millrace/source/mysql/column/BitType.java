package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import org.apache.kafka.connect.data.SchemaBuilder;

record BitType(int bits) implements KeyType {
    @Override
    public SchemaBuilder schema() {
        return (bits == 1 ? ValueKind.BOOLEAN : bits < Long.SIZE ? ValueKind.INT64 : ValueKind.UINT64).builder();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.BIT && storage.size() == bits;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        // MyISAM keeps the odd bits apart, and may log others beside them.
        write(ValueBytes.bigEndian(data, at, length) & -1L >>> (Long.SIZE - bits), out);
    }

    @Override
    public String select(String column) {
        return KeyType.super.select("CAST(" + column + " AS UNSIGNED)");
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        write(ValueBytes.parseUnsigned(value), out);
    }

    private void write(long value, ValueWriter out) throws IOException {
        if (bits == 1) {
            out.json().writeBoolean(value != 0);
        } else {
            out.unsigned(value);
        }
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        long value = rendered.isBoolean() ? rendered.asLong() : Long.parseUnsignedLong(rendered.asText());
        ValueBytes.require(Long.SIZE - Long.numberOfLeadingZeros(value) <= bits, "a number is out of range");
        return Long.toUnsignedString(value).getBytes(US_ASCII);
    }
}
