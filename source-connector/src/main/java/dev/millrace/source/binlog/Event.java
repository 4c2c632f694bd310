package dev.millrace.source.binlog;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One event, its checksum verified and removed. Its body is a range of {@code data}. */
@SuppressWarnings("ArrayRecordComponent") // A view of the packet, which is too large to copy.
public record Event(int code, long seconds, long serverId, int flags, byte[] data, int offset, int length) {
    static final int HEADER = 19;

    private static final int THREAD_SPECIFIC = 0x04;
    private static final int IGNORABLE = 0x80;

    /** The event whose header starts at {@code at}, and whose body is {@code length} bytes. */
    static Event at(byte[] data, int at, int length) {
        ByteBuffer header = littleEndian(data, at, HEADER);
        return new Event(
                Byte.toUnsignedInt(header.get(4)),
                Integer.toUnsignedLong(header.getInt(0)),
                Integer.toUnsignedLong(header.getInt(5)),
                Short.toUnsignedInt(header.getShort(17)),
                data,
                at + HEADER,
                length);
    }

    /** The whole size of the event whose header starts at {@code at}. */
    static long sizeAt(byte[] data, int at) {
        return Integer.toUnsignedLong(littleEndian(data, at, HEADER).getInt(9));
    }

    static ByteBuffer littleEndian(byte[] data, int offset, int length) {
        return ByteBuffer.wrap(data, offset, length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads the protocol's length-encoded integer. */
    static long packedInteger(ByteBuffer in) {
        int first = Byte.toUnsignedInt(in.get());
        return switch (first) {
            case 252 -> unsigned(in, 2);
            case 253 -> unsigned(in, 3);
            case 254 -> in.getLong();
            default -> first;
        };
    }

    static long unsigned(ByteBuffer in, int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value |= Byte.toUnsignedLong(in.get()) << (8 * i);
        }
        return value;
    }

    static byte[] bytes(ByteBuffer in, int count) {
        ByteBuffer range = in.slice(in.position(), count);
        in.position(in.position() + count);
        byte[] bytes = new byte[count];
        range.get(bytes);
        return bytes;
    }

    public EventType type() {
        return EventType.of(code);
    }

    public ByteBuffer body() {
        return littleEndian(data, offset, length);
    }

    /** The number under which a table map and the rows events after it name their table. */
    public long tableNumber() {
        return unsigned(body(), 6);
    }

    /** Whether the session that wrote this rows event had {@code foreign_key_checks} on, so that keys cascaded. */
    public boolean checkedForeignKeys() {
        return (body().getShort(6) & 0x02) == 0;
    }

    /** Whether a name in this statement may be that of a temporary table. */
    public boolean mayUseTemporaryTable() {
        return (flags & THREAD_SPECIFIC) != 0;
    }

    /** Whether the server says that a reader who does not know this event may skip it. */
    public boolean isIgnorable() {
        return (flags & IGNORABLE) != 0;
    }
}
