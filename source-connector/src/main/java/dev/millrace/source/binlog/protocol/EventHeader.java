package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;

/**
 * The bytes that every event starts with.
 *
 * @param size that of the whole event, with this header and any checksum
 * @param statedEnd the low 32 bits of the offset at which the event ends, or 0
 */
record EventHeader(long seconds, int code, long serverId, int size, int statedEnd, int flags) {
    static final int LENGTH = 19;
    /** A server sends no packet over 1 GiB, give or take its headers. */
    static final int MAX_SIZE = (1 << 30) + (1 << 20);

    static EventHeader read(ByteReader in) {
        long seconds = in.unsigned(4);
        int code = in.octet();
        long serverId = in.unsigned(4);
        long size = in.unsigned(4);
        if (size < LENGTH || size > MAX_SIZE) {
            throw wrongSize();
        }
        return new EventHeader(seconds, code, serverId, (int) size, (int) in.unsigned(4), (int) in.unsigned(2));
    }

    static IllegalArgumentException wrongSize() {
        return new IllegalArgumentException("it is not of its stated size");
    }

    EventType type() {
        return EventType.of(code);
    }

    BinlogEvent withBody(byte[] data, int offset, int length) {
        return new BinlogEvent(code, seconds, serverId, flags, data, offset, length);
    }
}
