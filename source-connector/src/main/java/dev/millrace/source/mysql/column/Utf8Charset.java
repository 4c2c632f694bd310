package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** UTF-8 of up to three or four bytes. Well-formed text goes to the output as it is. */
record Utf8Charset(String name, int highest) implements MySqlCharset {
    static final Utf8Charset MB4 = new Utf8Charset("utf8mb4", Character.MAX_CODE_POINT);

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** The lowest character of each width. A lower one at that width is malformed. */
    private static final int[] LOWEST = {0, 0, 0x80, 0x800, 0x10000};

    /** Returns the index of the first byte that is not ASCII, or the end. */
    static int skipAscii(byte[] data, int start, int end) {
        int at = start;
        while (at <= end - Long.BYTES && ((long) LONGS.get(data, at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < end && data[at] >= 0) {
            at++;
        }
        return at;
    }

    @Override
    public int width(byte[] data, int at, int end) {
        int width = Integer.numberOfLeadingZeros(~data[at] << 24);
        if (width < 2 || width > 4 || width > end - at) {
            return 1;
        }
        for (int i = 1; i < width; i++) {
            if ((data[at + i] & 0xC0) != 0x80) {
                return 1;
            }
        }
        return width;
    }

    @Override
    public int decode(byte[] data, int at, int width) {
        if (width == 1) {
            return data[at] >= 0 ? data[at] : REPLACEMENT;
        }
        int value = data[at] & 0x7F >> width;
        for (int i = 1; i < width; i++) {
            value = value << 6 | (data[at + i] & 0x3F);
        }
        return value < LOWEST[width] ? REPLACEMENT : MySqlCharset.scalarOrReplacement(value);
    }

    @Override
    public byte[] encode(int character) {
        return character > highest ? new byte[0] : Character.toString(character).getBytes(UTF_8);
    }

    @Override
    public boolean isPlainAscii(byte[] data, int at, int length) {
        return skipAscii(data, at, at + length) == at + length;
    }

    @Override
    public void write(byte[] data, int at, int length, ValueWriter out) {
        if (isSound(data, at, at + length)) {
            out.writeString(data, at, length);
        } else {
            out.writeString(this, data, at, length);
        }
    }

    @Override
    public String text(byte[] data, int at, int length) {
        return isSound(data, at, at + length)
                ? new String(data, at, length, UTF_8)
                : MySqlCharset.super.text(data, at, length);
    }

    boolean isSound(byte[] data, int start, int end) {
        for (int at = skipAscii(data, start, end); at < end; ) {
            int width = width(data, at, end);
            if (decode(data, at, width) == REPLACEMENT) {
                return false;
            }
            at = skipAscii(data, at + width, end);
        }
        return true;
    }
}
