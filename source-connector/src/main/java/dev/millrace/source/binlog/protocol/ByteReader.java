package dev.millrace.source.binlog.protocol;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads an event's little-endian fields in turn. Reading past its end is an {@link IllegalArgumentException}. */
final class ByteReader {
    private final byte[] data;
    private final int end;
    private int position;

    ByteReader(byte[] data, int offset, int length) {
        this.data = data;
        this.position = offset;
        this.end = offset + length;
    }

    ByteReader(byte[] data) {
        this(data, 0, data.length);
    }

    int remaining() {
        return end - position;
    }

    ByteReader skip(long count) {
        take(count);
        return this;
    }

    int octet() {
        return Byte.toUnsignedInt(data[take(1)]);
    }

    long unsigned(int bytes) {
        int at = take(bytes);
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= Byte.toUnsignedLong(data[at + i]) << (8 * i);
        }
        return value;
    }

    /** The protocol's length-encoded integer. */
    long packed() {
        int first = octet();
        return switch (first) {
            case 252 -> unsigned(2);
            case 253 -> unsigned(3);
            case 254 -> unsigned(8);
            default -> first;
        };
    }

    /** The integer of MySQL's newer events: the first byte's trailing ones count the bytes that follow it. */
    long varint() {
        int first = octet();
        int more = Integer.numberOfTrailingZeros(~first);
        return more == Long.BYTES ? unsigned(more) : (unsigned(more) << 8 | first) >>> (more + 1);
    }

    byte[] bytes(long count) {
        int at = take(count);
        return Arrays.copyOfRange(data, at, position);
    }

    /** The next bytes, to be read apart from what follows them. */
    ByteReader part(long count) {
        int at = take(count);
        return new ByteReader(data, at, position - at);
    }

    /** All that is left, uncopied. */
    ByteBuffer rest() {
        return ByteBuffer.wrap(data, position, remaining()).slice();
    }

    private int take(long count) {
        if (count < 0 || count > remaining()) {
            throw new IllegalArgumentException("it ends before its fields do");
        }
        int at = position;
        position += (int) count;
        return at;
    }
}
