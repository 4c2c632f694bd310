package dev.millrace.source.mysql.column;

/** One of the server's character sets. */
interface MySqlCharset {
    /** Replaces a lone surrogate, which some servers store and no JSON reader accepts. */
    int REPLACEMENT = 0xFFFD;

    String name();

    /** Returns how many bytes the character at this place takes: at least one, and none past the end. */
    int width(byte[] data, int at, int end);

    /** Converts a character to Unicode as the server does. */
    int decode(byte[] data, int at, int width);

    /** Converts a character from Unicode as the server does. The result is empty if the charset lacks it. */
    byte[] encode(int character);

    /** Whether the bytes are known to be ASCII, and to mean the same in this charset. */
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
