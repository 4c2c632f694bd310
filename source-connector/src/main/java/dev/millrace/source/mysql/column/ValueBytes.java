package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Small conversions and checks that the column types share. */
public final class ValueBytes {
    private ValueBytes() {}

    static long bigEndian(byte[] data, int at, int length) {
        long value = 0;
        for (int i = at; i < at + length; i++) {
            value = value << 8 | (data[i] & 0xFF);
        }
        return value;
    }

    static long signed(long value, int length) {
        int unused = Long.SIZE - 8 * length;
        return value << unused >> unused;
    }

    static long parseUnsigned(byte[] text) {
        return parseUnsigned(text, 0, text.length);
    }

    static long parseUnsigned(byte[] text, int at, int length) {
        long value = 0;
        for (int i = at; i < at + length; i++) {
            int digit = text[i] - '0';
            require(digit >= 0 && digit <= 9, "a number has a character that is no digit");
            value = value * 10 + digit;
        }
        return value;
    }

    /** Returns the text's bytes, and throws unless all of the text has this form. */
    static byte[] matching(Pattern form, String text) {
        require(form.matcher(text).matches(), "a value does not have its type's form");
        return text.getBytes(US_ASCII);
    }

    /** Returns the text, with a replacement character for whatever in it is not UTF-8. */
    static byte[] wellFormed(byte[] text) {
        return Utf8Charset.MB4.isSound(text, 0, text.length) ? text : new String(text, UTF_8).getBytes(UTF_8);
    }

    static String hexLiteral(byte[] value) {
        return "x'" + HexFormat.of().formatHex(value) + "'";
    }

    /** Returns a little-endian view in which no position outside the value can be read. */
    public static ByteBuffer view(byte[] data, int at, int length) {
        return ByteBuffer.wrap(data, at, length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The complaint must not quote a value, since it may be logged. */
    public static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
