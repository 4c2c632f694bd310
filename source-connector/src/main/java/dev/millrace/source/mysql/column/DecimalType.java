package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.core.ValueKind;
import java.math.BigDecimal;

/** A DECIMAL is stored in big-endian groups of nine digits. Its first bit is flipped, and all bits if negative. */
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
    public ValueKind kind() {
        return ValueKind.DECIMAL;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.DECIMAL && storage.size() == precision && storage.scale() == scale;
    }

    @Override
    public boolean fitsNarrower(BinlogType storage) {
        return storage.code() == BinlogType.DECIMAL && storage.size() < precision && storage.scale() == scale;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        (storage.size() == precision ? this : new DecimalType(storage.size(), scale)).write(data, at, out);
    }

    void write(byte[] data, int start, ValueWriter out) {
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
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.number(value);
    }

    @Override
    public byte[] parse(String rendered) {
        BigDecimal value = new BigDecimal(rendered).stripTrailingZeros();
        ValueBytes.require(
                value.scale() <= scale && (long) value.precision() - value.scale() <= precision,
                "a number is out of range");
        return value.setScale(scale).toPlainString().getBytes(US_ASCII);
    }
}
