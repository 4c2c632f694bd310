package dev.millrace.source.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/** Turns a dump's packets into checked events, and keeps track of where in the log they are. */
final class Framing {
    /** A packet's first byte says only that an event follows. */
    static final int EVENT_AT = 1;

    private static final int CHECKSUM = 4;
    private static final int START_ENCRYPTION = 164;

    private final CRC32 crc = new CRC32();
    private boolean hasChecksums;
    private String file = "";
    private long fileCreated;
    private long start;
    private long end;

    /** @throws IllegalArgumentException if the packet is damaged */
    Event whole(byte[] packet) {
        Event event = begin(packet);
        if (packet.length != EVENT_AT + Event.sizeAt(packet, EVENT_AT) || event.length() < 0) {
            throw new IllegalArgumentException("it is not of its stated size");
        }
        if (event.type() == EventType.FORMAT_DESCRIPTION) {
            // The server edits this event as it sends it, and not every version mends its checksum.
            hasChecksums = packet[packet.length - CHECKSUM - 1] == 1;
            fileCreated = event.seconds();
        } else if (hasChecksums) {
            crc.reset();
            crc.update(packet, EVENT_AT, packet.length - EVENT_AT - CHECKSUM);
            CheckedBody.verify(crc, packet, packet.length - CHECKSUM);
        }
        if (event.type() == EventType.ROTATE) {
            ByteBuffer body = event.body();
            end = body.getLong();
            start = end;
            file = UTF_8.decode(body).toString();
            fileCreated = 0;
        }
        return event;
    }

    /** Takes note of an event by its header. The body is unchecked, and may reach beyond this frame. */
    Event begin(byte[] frame) {
        long size = Event.sizeAt(frame, EVENT_AT);
        Event event = Event.at(frame, EVENT_AT, (int) size - Event.HEADER - (hasChecksums ? CHECKSUM : 0));
        int statedEnd = Event.littleEndian(frame, EVENT_AT, Event.HEADER).getInt(13);
        if (statedEnd != 0) {
            // Only the low 32 bits are stated, so take the nearest offset that has them.
            end += statedEnd - (int) end;
            end += end < 0 ? 1L << 32 : 0;
        } else if (isInTheFile(event)) {
            end += size; // MariaDB 11.4 states no position inside a transaction.
        }
        start = end - size;
        return event;
    }

    private static boolean isInTheFile(Event event) {
        return switch (event.type()) {
            case ROTATE, FORMAT_DESCRIPTION, HEARTBEAT -> false;
            default -> event.code() != START_ENCRYPTION;
        };
    }

    boolean hasChecksums() {
        return hasChecksums;
    }

    long fileCreated() {
        return fileCreated;
    }

    LogPoint start() {
        return new LogPoint(file, start);
    }

    LogPoint end() {
        return new LogPoint(file, end);
    }
}
