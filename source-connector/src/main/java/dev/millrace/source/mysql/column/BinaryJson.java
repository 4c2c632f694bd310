package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.millrace.source.mysql.connection.ByteReader;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Writes one value in MySQL's binary JSON format as the server would print it, less the spaces. */
final class BinaryJson {
    /** The server turns to an exponent when the point would stand further than this from the first digit. */
    private static final int MAX_PLAIN_PLACES = 15;

    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});
    private static final TimeType TIME = new TimeType(TimeOfDay.MAX_DIGITS);
    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;
    /** The server allows a depth of 100. */
    private static final int MAX_DEPTH = 200;

    private final ByteBuffer in;
    private final boolean marksDoubles;
    private final ValueWriter out;

    /** Counts down as bytes are used. Without it, damaged offsets could make a few bytes expand to terabytes. */
    private long unclaimed;

    BinaryJson(ByteBuffer in, boolean marksDoubles, ValueWriter out) {
        this.in = in;
        this.marksDoubles = marksDoubles;
        this.out = out;

        unclaimed = in.limit();
    }

    void write() {
        value(in.get(0), 1, 0);
    }

    private void value(int type, int at, int depth) {
        switch (type) {
            case SMALL_OBJECT, SMALL_ARRAY -> container(type == SMALL_OBJECT, 2, at, depth + 1);
            case LARGE_OBJECT, LARGE_ARRAY -> container(type == LARGE_OBJECT, 4, at, depth + 1);
            case LITERAL -> literal(in.get(at));
            case INT16 -> out.writeNumber(in.getShort(at));
            case UINT16 -> out.writeNumber(Short.toUnsignedInt(in.getShort(at)));
            case INT32 -> out.writeNumber(in.getInt(at));
            case UINT32 -> out.writeNumber(Integer.toUnsignedLong(in.getInt(at)));
            case INT64 -> out.writeNumber(in.getLong(at));
            case UINT64 -> out.unsigned(in.getLong(at));
            case DOUBLE -> out.writeNumber(printDouble(in.getDouble(at), marksDoubles));
            case STRING -> {
                int length = length(at);
                Utf8Charset.MB4.write(in.array(), claim(in.position(), length), length, out);
            }
            case OPAQUE -> {
                int length = length(at + 1);
                writeOpaque(in.get(at) & 0xFF, in.array(), claim(in.position(), length), length, out);
            }
            default -> throw new IllegalArgumentException("a JSON value has an unknown type");
        }
    }

    /** An object or array has a count and a size, an entry for each key, one for each value, and then their data. */
    private void container(boolean object, int word, int start, int depth) {
        ValueBytes.require(depth <= MAX_DEPTH, "a JSON value is nested too deeply");
        int count = word(start, word);
        int keyEntry = object ? word + 2 : 0;
        int keys = start + 2 * word;
        claim(keys, (long) count * (keyEntry + 1 + word));
        int values = keys + count * keyEntry;
        out.open(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            if (object) {
                int length = word(keys + i * keyEntry + word, 2);
                int key = claim(start + word(keys + i * keyEntry, word), length);
                Utf8Charset.MB4.write(in.array(), key, length, out);
                out.endName();
            }
            int entry = values + i * (1 + word);
            int type = in.get(entry);
            boolean inline = type >= LITERAL && type <= (word == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : start + word(entry + 1, word), depth);
        }
        out.close(object ? '}' : ']');
    }

    private void literal(int which) {
        ValueBytes.require(which >= 0 && which <= 2, "a JSON literal is unknown");
        if (which == 0) {
            out.writeNull();
        } else {
            out.writeBoolean(which == 1);
        }
    }

    private int word(int at, int width) {
        int value = width == 2 ? Short.toUnsignedInt(in.getShort(at)) : in.getInt(at);
        ValueBytes.require(value >= 0, "a JSON offset is out of range");
        return value;
    }

    /** Reads a length of seven bits to a byte, and leaves the position after it. */
    private int length(int at) {
        in.position(at);
        int length = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = in.get();
            length |= (next & 0x7F) << shift;
            if (next >= 0) {
                return length;
            }
        }
        throw new IllegalArgumentException("a JSON length does not end");
    }

    /** Marks these bytes as used, and returns their index in the array. */
    private int claim(int at, long length) {
        unclaimed -= length;
        ValueBytes.require(
                at >= 0 && length >= 0 && at + length <= in.limit() && unclaimed >= 0, "a JSON value overruns");
        return in.arrayOffset() + at;
    }

    private static String printDouble(double value, boolean marksDoubles) {
        ValueBytes.require(Double.isFinite(value), "a JSON number is not finite");
        String text = NumberOutput.toString(value, true);
        if (text.indexOf('E') < 0) {
            return marksDoubles || !text.endsWith(".0") ? text : text.substring(0, text.length() - 2);
        }
        BigDecimal number = new BigDecimal(text);
        BigDecimal oneDigit = number.round(new MathContext(1)); // Java prints two at least: 4.9E-324.
        number = (oneDigit.doubleValue() == value ? oneDigit : number).stripTrailingZeros();
        int point = number.precision() - number.scale();
        if (point > -MAX_PLAIN_PLACES && (point <= MAX_PLAIN_PLACES || number.scale() > 0)) {
            return number.toPlainString() + (marksDoubles && number.scale() <= 0 ? ".0" : "");
        }
        return number.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    /** Writes a value of an SQL type that JSON lacks. */
    private static void writeOpaque(int code, byte[] data, int at, int length, ValueWriter out) {
        switch (code) {
            case BinlogType.DECIMAL -> {
                ValueBytes.require(length > 2, "a JSON decimal is cut short");
                int precision = data[at] & 0xFF;
                int scale = data[at + 1] & 0xFF;
                ValueBytes.require(DecimalType.width(precision, scale) <= length - 2, "a JSON decimal is cut short");
                new DecimalType(precision, scale).write(data, at + 2, out);
            }
            case BinlogType.DATE, BinlogType.OLD_TIME, BinlogType.OLD_DATETIME, BinlogType.OLD_TIMESTAMP -> {
                ValueBytes.require(length == Long.BYTES, "a JSON time has the wrong length");
                writeTemporal(code, ByteReader.littleEndian(data, at, length), out);
            }
            default ->
                out.writeString(
                        "base64:type" + code + ":" + BASE64.encodeToString(Arrays.copyOfRange(data, at, at + length)));
        }
    }

    private static void writeTemporal(int code, long packed, ValueWriter out) {
        long whole = Math.abs(packed) >> 24;
        int micros = (int) (Math.abs(packed) & 0xFFFFFF);
        if (code == BinlogType.OLD_TIME) {
            TIME.write(packed < 0, TimeOfDay.packedSeconds(whole), micros, out);
            return;
        }
        int months = (int) (whole >> 22);
        out.digits(months / 13, 4).append('-').digits(months % 13, 2);
        out.append('-').digits((int) (whole >> 17 & 31), 2);
        if (code != BinlogType.DATE) {
            TimeOfDay.append(TimeOfDay.packedSeconds(whole & 0x1FFFF), micros, TimeOfDay.MAX_DIGITS, out.append(' '));
        }
        out.endString();
    }
}
