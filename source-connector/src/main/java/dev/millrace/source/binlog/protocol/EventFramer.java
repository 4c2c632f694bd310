package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.mysql.connection.ByteReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/**
 * Turns a dump's packets into verified events, and tracks their position in the binlog. A damaged packet causes an
 * {@link IllegalArgumentException}, and its position is taken to be where the last sound one ended.
 */
final class EventFramer {
    /** A packet's first byte says only that an event follows. */
    private static final int EVENT_AT = 1;

    static final int BODY_AT = EVENT_AT + EventHeader.LENGTH;

    private static final int ARTIFICIAL = 0x20;
    private static final int START_ENCRYPTION = 164;

    private final CRC32 crc = new CRC32();
    private int checksumLength;
    private String file = "";
    private long fileCreated;
    private long start;
    private long end;

    /** Reads a packet's header. The caller then passes it to {@link #whole} or {@link #streamed}. */
    EventHeader header(byte[] frame) {
        start = end;
        ByteReader in = new ByteReader(frame);
        if (in.octet() != 0) {
            throw new IllegalArgumentException("its packet does not start as an event's does");
        }
        return EventHeader.read(in);
    }

    BinlogEvent whole(EventHeader header, byte[] packet) {
        if (packet.length != EVENT_AT + header.size()) {
            throw EventHeader.wrongSize();
        }
        boolean beginsFile = header.type() == EventType.FORMAT_DESCRIPTION;
        if (beginsFile) {
            checksumLength = announcedChecksumLength(packet);
        }
        BinlogEvent event = header.withBody(packet, BODY_AT, bodyLength(header));
        if (checksumLength > 0) {
            crc.reset();
            crc.update(packet, EVENT_AT, header.size() - checksumLength);
            ChecksumStream.verify(crc, new ByteReader(packet, packet.length - checksumLength, checksumLength));
        }
        if (header.type() == EventType.ROTATE) {
            rotate(event.fields());
        } else {
            fileCreated = beginsFile ? header.seconds() : fileCreated;
            advance(header);
        }
        return event;
    }

    /** Streams the event's body, whose checksum is verified only as it is read to its end. */
    InputStream streamed(EventHeader header, InputStream packet) throws IOException {
        packet.skipNBytes(EVENT_AT);
        InputStream body = new ChecksumStream(packet, bodyLength(header), checksumLength);
        long afterItsGtid = end;
        advance(header);
        start = afterItsGtid; // The header is not verified yet.
        return body;
    }

    long fileCreated() {
        return fileCreated;
    }

    BinlogPoint start() {
        return new BinlogPoint(file, start);
    }

    BinlogPoint end() {
        return new BinlogPoint(file, end);
    }

    private int bodyLength(EventHeader header) {
        int length = header.size() - EventHeader.LENGTH - checksumLength;
        if (length < 0) {
            throw EventHeader.wrongSize();
        }
        return length;
    }

    private void rotate(ByteReader body) {
        end = body.unsigned(Long.BYTES);
        start = end;
        file = UTF_8.decode(body.rest()).toString();
        fileCreated = 0;
    }

    private void advance(EventHeader header) {
        boolean inTheFile = header.type() != EventType.HEARTBEAT && (header.flags() & ARTIFICIAL) == 0;
        if (header.statedEnd() != 0) {
            // A dump only goes forward in a file, so this is the next offset that has the 32 bits stated.
            end += Integer.toUnsignedLong(header.statedEnd() - (int) end);
        } else if (header.type() == EventType.FORMAT_DESCRIPTION || header.code() == START_ENCRYPTION) {
            inTheFile = false; // This is the top of the file, sent ahead of a later offset.
        } else if (inTheFile) {
            end += header.size(); // MariaDB 11.4 states no position inside a transaction.
        }
        start = inTheFile ? end - header.size() : end;
    }

    /** A format description ends with the file's checksum method, and room for a checksum whether or not it has one. */
    private static int announcedChecksumLength(byte[] packet) {
        int method = packet[packet.length - Integer.BYTES - 1];
        return switch (method) {
            case 0 -> 0;
            case 1 -> Integer.BYTES;
            default -> throw new IllegalArgumentException("it names checksum method " + method + ", not CRC32");
        };
    }
}
