package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.CharTypes;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Writes the same JSON as Jackson's generator, but faster: Jackson takes text a byte at a time, and names only as
 * strings. It is not thread-safe.
 */
public sealed class JsonWriter permits ValueWriter {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    /** For each ASCII code: 0 for no escape, the letter that follows the backslash, or below 0 for hex digits. */
    private static final int[] ESCAPES = CharTypes.get7BitOutputEscapes();

    /** For each byte: below 0 for an escape. Otherwise bit 0 is set unless it is a space, and bit 1 for a quote. */
    private static final byte[] PRINTED_KINDS = printedKinds();

    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final byte[] NULL = "null".getBytes(US_ASCII);
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    private static final int LONGEST_LONG = 20;
    private static final int FIRST_ROOM = 1 << 10;
    private static final int MOST_ROOM_KEPT = 1 << 20;

    private byte[] bytes = new byte[FIRST_ROOM];
    private int size;

    /** Encodes a member's name and its colon once, for {@link #writeRaw}. */
    public static byte[] name(String name) {
        JsonWriter json = new JsonWriter();
        json.writeString(name);
        json.endName();
        return json.take();
    }

    void clear() {
        size = 0;
    }

    public byte[] take() {
        byte[] written = Arrays.copyOf(bytes, size);
        if (bytes.length > MOST_ROOM_KEPT) {
            bytes = new byte[FIRST_ROOM];
        }
        size = 0;
        return written;
    }

    public void open(char bracket) {
        separate();
        put(bracket);
    }

    public void close(char bracket) {
        put(bracket);
    }

    /** Makes the string that was written last a member's name. */
    void endName() {
        put(':');
    }

    /** Writes a value or a {@link #name} that is JSON already. */
    public void writeRaw(byte[] json) {
        writeRaw(json, 0, json.length);
    }

    void writeRaw(byte[] json, int at, int length) {
        separate();
        put(json, at, length);
    }

    public void writeNull() {
        writeRaw(NULL);
    }

    void writeBoolean(boolean value) {
        writeRaw(value ? TRUE : FALSE);
    }

    void writeNumber(long value) {
        separate();
        makeRoom(LONGEST_LONG);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    void writeNumber(double value) {
        writeFloating(NumberOutput.toString(value, true), Double.isFinite(value));
    }

    void writeNumber(float value) {
        writeFloating(NumberOutput.toString(value, true), Float.isFinite(value));
    }

    void writeNumber(String digits) {
        writeRaw(digits.getBytes(US_ASCII));
    }

    void writeBinary(byte[] data, int at, int length) {
        ByteBuffer text = Base64.getEncoder().encode(ByteBuffer.wrap(data, at, length));
        open('"');
        put(text.array(), 0, text.limit());
        put('"');
    }

    void writeString(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        writeString(utf8, 0, utf8.length);
    }

    void writeString(byte[] utf8, int start, int length) {
        open('"');
        int end = start + length;
        for (int at = putPlain(utf8, start, end); at < end; at = putPlain(utf8, at + 1, end)) {
            putCharacter(utf8[at]);
        }
        put('"');
    }

    void writeString(MySqlCharset charset, byte[] data, int start, int length) {
        open('"');
        int end = start + length;
        for (int at = start; at < end; ) {
            int width = charset.width(data, at, end);
            putCharacter(charset.decode(data, at, width));
            at += width;
        }
        put('"');
    }

    /** Copies JSON that MySQL printed, without its spaces and with our escapes. MySQL 5.7 leaves some escapes out. */
    void writePrinted(byte[] json) {
        separate();
        for (int at = putUnspaced(json, 0, 0); at < json.length; ) {
            at = putUnspaced(json, putPrintedEscape(json, at), 1);
        }
    }

    /**
     * Copies up to the first byte that is or needs an escape, and returns its place. Printed JSON is mostly short
     * tokens, so this takes no branch for a quote or a space. {@code inString} is 1 inside a string, and otherwise 0.
     */
    private int putUnspaced(byte[] json, int start, int inString) {
        makeRoom(json.length - start);
        byte[] out = bytes;
        int end = size;
        int quoted = inString;
        int at = start;
        for (; at < json.length; at++) {
            byte next = json[at];
            int kind = PRINTED_KINDS[next & 0xFF];
            if (kind < 0) {
                break;
            }
            quoted ^= kind >> 1;
            out[end] = next;
            end += (kind | quoted) & 1;
        }
        size = end;
        return at;
    }

    /** Returns the place after the escape, or after the control character that lacks one. */
    private int putPrintedEscape(byte[] json, int at) {
        if (json[at] != '\\') {
            putCharacter(json[at]);
            return at + 1;
        } else if (json[at + 1] == 'u') {
            putCharacter(HexFormat.fromHexDigits(new String(json, at + 2, 4, US_ASCII)));
            return at + 6;
        }
        put(json, at, 2);
        return at + 2;
    }

    private static byte[] printedKinds() {
        byte[] kinds = new byte[256];
        Arrays.fill(kinds, (byte) 1);
        Arrays.fill(kinds, 0, ' ', (byte) -1);
        kinds['\\'] = -1;
        kinds[' '] = 0;
        kinds['"'] = 3;
        return kinds;
    }

    private void writeFloating(String text, boolean finite) {
        if (finite) {
            writeNumber(text);
        } else {
            writeString(text);
        }
    }

    /** Copies up to the first byte that needs an escape, eight at a time, and returns its place. */
    private int putPlain(byte[] text, int start, int end) {
        makeRoom(end - start + Long.BYTES);
        int shift = size - start;
        int at = start;
        for (; at < end && at <= text.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(text, at);
            WORDS.set(bytes, at + shift, word);
            long escapes = escapesIn(word);
            if (escapes != 0) {
                at += Long.numberOfTrailingZeros(escapes) / Byte.SIZE;
                break;
            }
        }
        for (at = Math.min(at, end); at < end && (text[at] < 0 || ESCAPES[text[at]] == 0); at++) {
            bytes[at + shift] = text[at];
        }
        size = at + shift;
        return at;
    }

    /** Returns a mask whose lowest set bit lies in the first byte that needs an escape. */
    private static long escapesIn(long word) {
        long quotes = (word ^ (EACH_BYTE * '"')) - EACH_BYTE;
        long backslashes = (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
        return (quotes | backslashes | (word - EACH_BYTE * ' ')) & ~word & (EACH_BYTE << 7);
    }

    private void putCharacter(int character) {
        if (character >= ESCAPES.length) {
            int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
            put((0xFF80 >> following) | (character >> (6 * following)));
            while (--following >= 0) {
                put(0x80 | ((character >> (6 * following)) & 0x3F));
            }
        } else if (ESCAPES[character] == 0) {
            put(character);
        } else if (ESCAPES[character] > 0) {
            put('\\');
            put(ESCAPES[character]);
        } else {
            byte[] escape = ("\\u" + HEX.toHexDigits((char) character)).getBytes(US_ASCII);
            put(escape, 0, escape.length);
        }
    }

    /** Writes a comma after a value. No value ends with a colon or an opening bracket. */
    private void separate() {
        byte last = size == 0 ? (byte) ':' : bytes[size - 1];
        if (last != ':' && last != '{' && last != '[') {
            put(',');
        }
    }

    private void put(int lowByte) {
        makeRoom(1);
        bytes[size++] = (byte) lowByte;
    }

    private void put(byte[] data, int at, int length) {
        makeRoom(length);
        System.arraycopy(data, at, bytes, size, length);
        size += length;
    }

    private void makeRoom(int more) {
        if (more > bytes.length - size) {
            grow((long) size + more);
        }
    }

    /** Leaves an eighth to spare, so that a large value is not copied again for the quote after it. */
    private void grow(long needed) {
        long roomy = Math.max(needed + needed / 8, bytes.length * 3L / 2);
        bytes = Arrays.copyOf(bytes, (int) Math.min(roomy, Integer.MAX_VALUE - Long.BYTES));
    }
}
