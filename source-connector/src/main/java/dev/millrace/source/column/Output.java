package dev.millrace.source.column;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.JsonBuffer;
import java.io.IOException;

/** A JSON generator, and room to spell out a number or a date for it without making an object. For one thread. */
public final class Output {
    /** ZEROFILL pads to as many as 255 digits. */
    private static final int LONGEST_TOKEN = 256;

    private final char[] token = new char[LONGEST_TOKEN];
    private final JsonBuffer buffer;
    private int length;

    public Output(JsonBuffer buffer) {
        this.buffer = buffer;
    }

    /** Begins a document, and forgets one that a failure left half written. */
    public JsonGenerator start() {
        length = 0;
        return buffer.start();
    }

    public byte[] take() throws IOException {
        return buffer.take();
    }

    JsonGenerator json() {
        return buffer.out();
    }

    void raw(byte[] json) throws IOException {
        buffer.raw(json, 0, json.length);
    }

    Output append(char character) {
        token[length++] = character;
        return this;
    }

    /** Appends exactly that many digits. */
    Output digits(int value, int count) {
        int rest = value;
        for (int i = length + count - 1; i >= length; i--) {
            token[i] = (char) ('0' + rest % 10);
            rest /= 10;
        }
        if (rest != 0 || value < 0) {
            throw new IllegalArgumentException("a number is out of range");
        }
        length += count;
        return this;
    }

    void endString() throws IOException {
        json().writeString(token, 0, length);
        length = 0;
    }

    /** Ends a number whose digits may have leading zeros. Zero has no sign. */
    void endNumber() throws IOException {
        boolean negative = token[0] == '-';
        int start = negative ? 1 : 0;
        while (start < length - 1 && token[start] == '0' && token[start + 1] != '.') {
            start++;
        }
        if (negative && !isZero(start)) {
            token[--start] = '-';
        }
        json().writeNumber(token, start, length - start);
        length = 0;
    }

    /** Writes a number as the server prints it, with or without ZEROFILL. */
    void number(byte[] text) throws IOException {
        for (byte character : text) {
            append((char) character);
        }
        endNumber();
    }

    void unsigned(long value) throws IOException {
        if (value >= 0) {
            json().writeNumber(value);
        } else {
            json().writeNumber(Long.toUnsignedString(value));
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
