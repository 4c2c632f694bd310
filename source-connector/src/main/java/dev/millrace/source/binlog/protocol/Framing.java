package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/**
 * Turns a dump's packets into checked events, and keeps track of where in the log they are. A damaged packet is an
 * {@link IllegalArgumentException}, and is placed where the last sound one ended.
 */
final class Framing {
    /** A packet's first byte says only that an event follows. */
    private static final int EVENT_AT = 1;

    static final int BODY_AT = EVENT_AT + Header.LENGTH;

    private static final int ARTIFICIAL = 0x20;
    private static final int START_ENCRYPTION = 164;

    private final CRC32 crc = new CRC32();
    private int checksumLength;
    private String file = "";
    private long fileCreated;
    private long start;
    private long end;

    /** The first step for each packet. {@link #whole} or {@link #streamed} is the second. */
    Header header(byte[] frame) {
        start = end;
        Fields in = new Fields(frame);
        if (in.octet() != 0) {
            throw new IllegalArgumentException("its packet does not start as an event's does");
        }
        return Header.read(in);
    }

    Event whole(Header header, byte[] packet) {
        if (packet.length != EVENT_AT + header.size()) {
            throw Header.wrongSize();
        }
        boolean beginsFile = header.type() == EventType.FORMAT_DESCRIPTION;
        if (beginsFile) {
            checksumLength = announcedChecksumLength(packet);
        }
        Event event = header.withBody(packet, BODY_AT, bodyLength(header));
        if (checksumLength > 0) {
            crc.reset();
            crc.update(packet, EVENT_AT, header.size() - checksumLength);
            CheckedBody.verify(crc, new Fields(packet, packet.length - checksumLength, checksumLength));
        }
        if (header.type() == EventType.ROTATE) {
            rotate(event.fields());
        } else {
            fileCreated = beginsFile ? header.seconds() : fileCreated;
            advance(header);
        }
        return event;
    }

    /** The event's body, which is checked only as it is read to its end. */
    InputStream streamed(Header header, InputStream packet) throws IOException {
        packet.skipNBytes(EVENT_AT);
        InputStream body = new CheckedBody(packet, bodyLength(header), checksumLength);
        long afterItsGtid = end;
        advance(header);
        start = afterItsGtid; // The header is not verified yet.
        return body;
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

    private int bodyLength(Header header) {
        int length = header.size() - Header.LENGTH - checksumLength;
        if (length < 0) {
            throw Header.wrongSize();
        }
        return length;
    }

    private void rotate(Fields body) {
        end = body.unsigned(Long.BYTES);
        start = end;
        file = UTF_8.decode(body.rest()).toString();
        fileCreated = 0;
    }

    private void advance(Header header) {
        boolean inTheFile = header.type() != EventType.HEARTBEAT && (header.flags() & ARTIFICIAL) == 0;
        if (header.statedEnd() != 0) {
            // A dump only goes forward in a file, so this is the next offset that has the 32 bits stated.
            end += Integer.toUnsignedLong(header.statedEnd() - (int) end);
        } else if (header.type() == EventType.FORMAT_DESCRIPTION || header.code() == START_ENCRYPTION) {
            inTheFile = false; // The top of the file, sent ahead of a later offset.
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
