package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Kind;
import java.io.IOException;
import org.apache.kafka.connect.data.SchemaBuilder;

record BitType(int bits) implements KeyType {
    @Override
    public SchemaBuilder schema() {
        return (bits == 1 ? Kind.BOOLEAN : bits < Long.SIZE ? Kind.INT64 : Kind.UINT64).builder();
    }

    @Override
    public boolean fits(Storage storage) {
        return storage.code() == Storage.BIT && storage.size() == bits;
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) throws IOException {
        // MyISAM keeps the odd bits apart, and may log others beside them.
        write(Bytes.bigEndian(data, at, length) & -1L >>> (Long.SIZE - bits), out);
    }

    @Override
    public String select(String column) {
        return KeyType.super.select("CAST(" + column + " AS UNSIGNED)");
    }

    @Override
    public void writeSelected(byte[] value, Output out) throws IOException {
        write(Bytes.parseUnsigned(value), out);
    }

    private void write(long value, Output out) throws IOException {
        if (bits == 1) {
            out.json().writeBoolean(value != 0);
        } else {
            out.unsigned(value);
        }
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        long value = rendered.isBoolean() ? rendered.asLong() : Long.parseUnsignedLong(rendered.asText());
        Bytes.require(Long.SIZE - Long.numberOfLeadingZeros(value) <= bits, "a number is out of range");
        return Long.toUnsignedString(value).getBytes(US_ASCII);
    }
}
