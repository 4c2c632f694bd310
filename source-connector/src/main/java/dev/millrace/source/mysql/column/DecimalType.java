package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.math.BigDecimal;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Stored in groups of nine digits, big-endian, with the first bit flipped and a negative number's bits inverted. */
record DecimalType(int precision, int scale) implements KeyType {
    private static final int GROUP = 9;
    private static final int MAX_DIGITS = 81;
    private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    static int width(int precision, int scale) {
        ValueBytes.require(
                precision > 0 && scale <= precision && precision <= MAX_DIGITS, "a DECIMAL has no such size");
        return bytesOf(precision - scale) + bytesOf(scale);
    }

    private static int bytesOf(int digits) {
        return digits / GROUP * GROUP_BYTES[GROUP] + GROUP_BYTES[digits % GROUP];
    }

    @Override
    public SchemaBuilder schema() {
        return ValueKind.DECIMAL.builder();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.DECIMAL && storage.size() == precision && storage.scale() == scale;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        write(data, at, out);
    }

    void write(byte[] data, int start, ValueWriter out) throws IOException {
        if (data[start] >= 0) {
            out.append('-');
        }
        out.append('0');
        int at = start;
        for (int left = precision - scale; left > 0; ) {
            int digits = (left - 1) % GROUP + 1;
            at += group(data, start, at, digits, out);
            left -= digits;
        }
        if (scale > 0) {
            out.append('.');
        }
        for (int left = scale; left > 0; left -= GROUP) {
            at += group(data, start, at, Math.min(left, GROUP), out);
        }
        out.endNumber();
    }

    private static int group(byte[] data, int start, int at, int digits, ValueWriter out) {
        int bytes = GROUP_BYTES[digits];
        long bits = ValueBytes.bigEndian(data, at, bytes);
        long flipped = at == start ? 1L << (8 * bytes - 1) : 0;
        long inverted = data[start] >= 0 ? (1L << (8 * bytes)) - 1 : 0;
        out.digits((int) (bits ^ flipped ^ inverted), digits);
        return bytes;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        out.number(value);
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        BigDecimal value = new BigDecimal(rendered.asText()).stripTrailingZeros();
        ValueBytes.require(
                value.scale() <= scale && (long) value.precision() - value.scale() <= precision,
                "a number is out of range");
        return value.setScale(scale).toPlainString().getBytes(US_ASCII);
    }
}
