package dev.millrace.source.mysql.column;

/** One of the server's character sets. */
interface MySqlCharset {
    /** Stands for a surrogate on its own, which some servers store and no JSON reader takes. */
    int REPLACEMENT = 0xFFFD;

    String name();

    /** The bytes of the character that begins here: at least one, and none past the end. */
    int width(byte[] data, int at, int end);

    /** The character as the server converts it to Unicode. */
    int decode(byte[] data, int at, int width);

    /** The character as the server converts it from Unicode; empty if the charset lacks it. */
    byte[] encode(int character);

    /** True only if the bytes are ASCII and stand for themselves. */
    boolean isPlainAscii(byte[] data, int at, int length);

    default void write(byte[] data, int at, int length, ValueWriter out) {
        if (isPlainAscii(data, at, length)) {
            out.writeString(data, at, length);
        } else {
            out.writeString(this, data, at, length);
        }
    }

    default String text(byte[] data, int start, int length) {
        StringBuilder text = new StringBuilder(length);
        int end = start + length;
        for (int at = start; at < end; ) {
            int width = width(data, at, end);
            text.appendCodePoint(decode(data, at, width));
            at += width;
        }
        return text.toString();
    }

    static int scalarOrReplacement(int value) {
        boolean surrogate = value >= Character.MIN_SURROGATE && value <= Character.MAX_SURROGATE;
        return Character.isValidCodePoint(value) && !surrogate ? value : REPLACEMENT;
    }
}
