package dev.millrace.source.mysql.column;

/** A JSON writer that also builds numbers and dates digit by digit, without allocating. It is not thread-safe. */
public final class ValueWriter extends JsonWriter {
    /** ZEROFILL pads to as many as 255 digits. */
    private static final int LONGEST_TOKEN = 256;

    private final byte[] token = new byte[LONGEST_TOKEN];

    private int length;

    /** Begins a document, and forgets one that a failure left half written. */
    public JsonWriter start() {
        length = 0;
        clear();
        return this;
    }

    ValueWriter append(char character) {
        token[length++] = (byte) character;
        return this;
    }

    /** Appends exactly that many digits. */
    ValueWriter digits(int value, int count) {
        int rest = value;
        for (int i = length + count - 1; i >= length; i--) {
            token[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        if (rest != 0 || value < 0) {
            throw new IllegalArgumentException("a number is out of range");
        }
        length += count;
        return this;
    }

    void endString() {
        writeString(token, 0, length);
        length = 0;
    }

    /** Ends a number whose digits may have leading zeros. Zero has no sign. */
    void endNumber() {
        boolean negative = token[0] == '-';
        int start = negative ? 1 : 0;
        while (start < length - 1 && token[start] == '0' && token[start + 1] != '.') {
            start++;
        }
        if (negative && !isZero(start)) {
            token[--start] = '-';
        }
        writeRaw(token, start, length - start);
        length = 0;
    }

    /** Writes a number as the server prints it, with or without ZEROFILL. */
    void number(byte[] text) {
        System.arraycopy(text, 0, token, 0, text.length);
        length = text.length;
        endNumber();
    }

    void unsigned(long value) {
        if (value >= 0) {
            writeNumber(value);
        } else {
            writeNumber(Long.toUnsignedString(value));
        }
    }

    private boolean isZero(int start) {
        for (int i = start; i < length; i++) {
            if (token[i] > '0') {
                return false;
            }
        }
        return true;
    }
}
