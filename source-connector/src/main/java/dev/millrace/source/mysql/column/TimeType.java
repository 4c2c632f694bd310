package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

record TimeType(int digits) implements KeyType {
    private static final Pattern FORM = Pattern.compile("-?\\d{2,3}:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?");
    /** The bytes of a TIME in the formats of MySQL 5.5 and MariaDB 5.3, indexed by its fractional digits. */
    private static final int[] OLD_WIDTHS = {3, 4, 4, 5, 5, 5, 6};

    private static final long OLD_ZERO_MICROS = 839L * 3600 * TimeOfDay.MICROS_PER_SECOND;

    @Override
    public ValueKind kind() {
        return ValueKind.KEYWORD;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.OLD_TIME || (storage.code() == BinlogType.TIME && storage.size() == digits);
    }

    @Override
    public int width(BinlogType storage) {
        return storage.code() == BinlogType.OLD_TIME ? OLD_WIDTHS[digits] : storage.width();
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        if (storage.code() == BinlogType.TIME) {
            long value = ValueBytes.bigEndian(data, at, length) - (1L << (8 * length - 1));
            int fractionBytes = length - 3;
            long whole = Math.abs(value) >> (8 * fractionBytes);
            int fraction = (int) (Math.abs(value) - (whole << (8 * fractionBytes)));
            write(value < 0, TimeOfDay.packedSeconds(whole), fraction * TimeOfDay.unit(2 * fractionBytes), out);
        } else if (digits == 0) {
            long value = ValueBytes.signed(ByteReader.littleEndian(data, at, length), length);
            write(value < 0, TimeOfDay.decimalSeconds(Math.abs(value)), 0, out);
        } else {
            long value = ValueBytes.bigEndian(data, at, length) * TimeOfDay.unit(digits) - OLD_ZERO_MICROS;
            long micros = Math.abs(value);
            write(
                    value < 0,
                    (int) (micros / TimeOfDay.MICROS_PER_SECOND),
                    (int) (micros % TimeOfDay.MICROS_PER_SECOND),
                    out);
        }
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        int start = value[0] == '-' ? 1 : 0;
        int hourDigits = value[start + 2] == ':' ? 2 : 3;
        int point = start + hourDigits + ":MM:SS".length();
        write(
                start == 1,
                TimeOfDay.printedSeconds(value, start, hourDigits),
                TimeOfDay.printedMicros(value, point),
                out);
    }

    void write(boolean negative, int seconds, int micros, ValueWriter out) {
        if (negative) {
            out.append('-');
        }
        TimeOfDay.append(seconds, micros, digits, out);
        out.endString();
    }

    @Override
    public byte[] parse(String rendered) {
        return ValueBytes.matching(FORM, rendered);
    }

    @Override
    public String literal(byte[] value) {
        return "TIME'" + new String(value, US_ASCII) + "'";
    }

    /** The driver would send a parameter as text without its type, so a TIME is always a literal. */
    @Override
    public @Nullable Object parameter(byte[] value) {
        return null;
    }
}
