package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Reads the little-endian fields of MySQL's protocol. Reading past the end is an {@link IllegalArgumentException}. */
public final class ByteReader {
    private final byte[] data;
    private final int end;
    private int position;

    public ByteReader(byte[] data, int offset, int length) {
        this.data = data;
        this.position = offset;
        this.end = offset + length;
    }

    public ByteReader(byte[] data) {
        this(data, 0, data.length);
    }

    public static long littleEndian(byte[] data, int at, int length) {
        long value = 0;
        for (int i = at + length - 1; i >= at; i--) {
            value = value << 8 | (data[i] & 0xFF);
        }
        return value;
    }

    /** The array that is being read, for callers that decode values in place. */
    public byte[] array() {
        return data;
    }

    /** The index of the next byte in {@link #array}. */
    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public ByteReader skip(long count) {
        take(count);
        return this;
    }

    public int octet() {
        return Byte.toUnsignedInt(data[take(1)]);
    }

    public long unsigned(int bytes) {
        return littleEndian(data, take(bytes), bytes);
    }

    /** Reads the protocol's length-encoded integer. */
    public long packed() {
        int first = octet();
        return switch (first) {
            case 252 -> unsigned(2);
            case 253 -> unsigned(3);
            case 254 -> unsigned(8);
            default -> first;
        };
    }

    /** Reads the integer of MySQL's newer events, whose first byte's trailing ones count the bytes that follow. */
    public long varint() {
        int first = octet();
        int more = Integer.numberOfTrailingZeros(~first);
        return more == Long.BYTES ? unsigned(more) : (unsigned(more) << 8 | first) >>> (more + 1);
    }

    public byte[] bytes(long count) {
        int at = take(count);
        return Arrays.copyOfRange(data, at, position);
    }

    /** Reads UTF-8 text that follows its length. */
    public String text() {
        return new String(bytes(packed()), UTF_8);
    }

    public BitSet bits(int count) {
        return BitSet.valueOf(bytes((count + 7) / 8)).get(0, count);
    }

    /** Moves past the next bytes, and returns a reader for them alone. */
    public ByteReader part(long count) {
        int at = take(count);
        return new ByteReader(data, at, position - at);
    }

    /** Returns a view of the remaining bytes. */
    public ByteBuffer rest() {
        return ByteBuffer.wrap(data, position, remaining()).slice();
    }

    private int take(long count) {
        if (count < 0 || count > remaining()) {
            throw new IllegalArgumentException("it is cut short");
        }
        int at = position;
        position += (int) count;
        return at;
    }
}
