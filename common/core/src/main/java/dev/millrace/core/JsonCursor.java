package dev.millrace.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Finds where the values of a JSON text begin and end, and checks its syntax on the way. Most values are only passed
 * on, and Jackson's parser takes much longer to skip them. Jackson still decodes escapes, base64 and decimals.
 */
public final class JsonCursor {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private final byte[] bytes;
    private final int start;
    private final int end;
    private int at;

    public JsonCursor(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public JsonCursor(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        start = offset;
        end = offset + length;
        at = offset;
    }

    /** Returns the next byte that is not a blank, or 0 at the end. */
    public byte peek() {
        for (; at < end; at++) {
            byte next = bytes[at];
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        return 0;
    }

    /** Opens an object or an array, and says whether anything is in it. */
    public boolean enter(char open, char close) throws IOException {
        expect(open);
        return !take(close);
    }

    /** Moves past a comma or the closing bracket, and says whether another member or element follows. */
    public boolean another(char close) throws IOException {
        if (take(',')) {
            return true;
        }
        expect(close);
        return false;
    }

    /** Moves past exactly these bytes, if they come next. */
    public boolean take(byte[] text) {
        peek();
        int length = text.length;
        if (length > end - at) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (bytes[at + i] != text[i]) {
                return false;
            }
        }
        at += length;
        return true;
    }

    public boolean takeNull() {
        return peek() == 'n' && take(NULL);
    }

    /** Reads a member's name and its colon. */
    public String name() throws IOException {
        String name = string();
        expect(':');
        return name;
    }

    public String string() throws IOException {
        peek();
        int from = at;
        return skipString() ? decode(from, JsonParser::getText) : new String(bytes, from + 1, at - from - 2, UTF_8);
    }

    /** Reads a number as it is written. */
    String number() throws IOException {
        peek();
        int from = at;
        skipNumber();
        return new String(bytes, from, at - from, ISO_8859_1);
    }

    /** Reads a whole number. A fraction or an exponent is left unread, so that the next read fails. */
    public long integer() throws IOException {
        boolean negative = take('-');
        int from = at;
        long magnitude = 0;
        for (; at < end && isDigit(bytes[at]); at++) {
            magnitude = magnitude * 10 + bytes[at] - '0';
        }
        // Nineteen digits fit without a sign.
        boolean fits = at - from <= 19 && (magnitude >= 0 || (negative && magnitude == Long.MIN_VALUE));
        require(fits && at > from && (bytes[from] != '0' || at == from + 1));
        return negative ? -magnitude : magnitude;
    }

    boolean bool() throws IOException {
        boolean value = take(TRUE);
        require(value || take(FALSE));
        return value;
    }

    /** Lets Jackson decode the next value. */
    public <T> T decode(Decoder<T> decoder) throws IOException {
        return decode(skip(), decoder);
    }

    /** Returns a copy of the bytes of the next value. */
    public byte[] cut() throws IOException {
        int from = skip();
        return Arrays.copyOfRange(bytes, from, at);
    }

    /** Moves past the next value, and returns where it began. */
    public int skip() throws IOException {
        peek();
        int from = at;
        skip(StreamReadConstraints.DEFAULT_MAX_DEPTH);
        return from;
    }

    public void requireEnd() throws IOException {
        peek();
        require(at == end);
    }

    /** The failure quotes nothing, since row values stay out of logs. */
    public void require(boolean condition) throws JsonParseException {
        if (!condition) {
            throw failure();
        }
    }

    JsonParseException failure() {
        return new JsonParseException(
                null, "not the JSON expected", new JsonLocation(ContentReference.unknown(), at, 1, at - start + 1));
    }

    byte[] bytes() {
        return bytes;
    }

    public int position() {
        return at;
    }

    void backTo(int position) {
        at = position;
    }

    private <T> T decode(int from, Decoder<T> decoder) throws IOException {
        try (JsonParser in = Json.FACTORY.createParser(bytes, from, at - from)) {
            in.nextToken();
            return decoder.decode(in);
        }
    }

    private void skip(int depthLeft) throws IOException {
        switch (peek()) {
            case '"' -> skipString();
            case '{' -> {
                require(depthLeft > 0);
                for (boolean more = enter('{', '}'); more; more = another('}')) {
                    skipString();
                    expect(':');
                    skip(depthLeft - 1);
                }
            }
            case '[' -> {
                require(depthLeft > 0);
                for (boolean more = enter('[', ']'); more; more = another(']')) {
                    skip(depthLeft - 1);
                }
            }
            case 'n' -> require(take(NULL));
            case 't', 'f' -> bool();
            default -> skipNumber();
        }
    }

    /** Moves past a string, and says whether it has an escape. */
    private boolean skipString() throws IOException {
        expect('"');
        boolean escaped = false;
        while (true) {
            skipPlainWords();
            byte next = next();
            if (next == '"') {
                return escaped;
            } else if (next == '\\') {
                escaped = true;
                skipEscape();
            } else if (next < 0) {
                skipContinuation(next);
            } else {
                require(next >= ' ');
            }
        }
    }

    /** Skips eight bytes at a time, up to a quote, a backslash, a control character or a byte outside ASCII. */
    private void skipPlainWords() {
        int i = at;
        for (; i <= end - Long.BYTES; i += Long.BYTES) {
            long word = (long) WORDS.get(bytes, i);
            long quotes = (word ^ (EACH_BYTE * '"')) - EACH_BYTE;
            long backslashes = (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
            long stops = (quotes | backslashes | (word - EACH_BYTE * ' ') | word) & (EACH_BYTE << 7);
            if (stops != 0) {
                i += Long.numberOfTrailingZeros(stops) / Byte.SIZE;
                break;
            }
        }
        at = i;
    }

    private void skipEscape() throws IOException {
        byte kind = next();
        require("\"\\/bfnrtu".indexOf(kind) >= 0);
        for (int digits = kind == 'u' ? 4 : 0; digits > 0; digits--) {
            require(Character.digit(next(), 16) >= 0);
        }
    }

    private void skipContinuation(byte lead) throws IOException {
        int length = Integer.numberOfLeadingZeros(~lead << 24);
        require(length >= 2 && length <= 4);
        for (int i = 1; i < length; i++) {
            require((next() & 0xc0) == 0x80);
        }
    }

    private void skipNumber() throws IOException {
        takeHere('-');
        if (!takeHere('0')) {
            skipDigits();
        }
        if (takeHere('.')) {
            skipDigits();
        }
        if (takeHere('e') || takeHere('E')) {
            at += at < end && (bytes[at] == '+' || bytes[at] == '-') ? 1 : 0;
            skipDigits();
        }
    }

    private void skipDigits() throws IOException {
        int i = at;
        while (i < end && isDigit(bytes[i])) {
            i++;
        }
        require(i > at);
        at = i;
    }

    private void expect(char wanted) throws IOException {
        require(take(wanted));
    }

    private boolean take(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean takeHere(char wanted) {
        boolean found = at < end && bytes[at] == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private byte next() throws IOException {
        require(at < end);
        return bytes[at++];
    }

    static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }

    /** Reads the value at a parser's current token. */
    public interface Decoder<T> {
        T decode(JsonParser in) throws IOException;
    }
}
