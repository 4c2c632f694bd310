package dev.millrace.source.binlog;

import dev.millrace.source.server.Wire;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A server's binlog as plain events, however it was compressed. For one thread. */
public final class Dump implements Closeable {
    private static final byte END_OF_LOG = (byte) 0xFE;
    private static final int ER_FATAL_ERROR_READING_BINLOG = 1236;

    private final Wire wire;
    private final Framing framing = new Framing();
    private LogPoint skipTo;
    private @Nullable Payload payload;

    private Dump(Wire wire, Position from, long replicaId) throws IOException, SQLException {
        this.wire = wire;
        this.skipTo = DumpRequest.send(wire, from, replicaId);
    }

    /** Waits for new events at the end of the log, with a heartbeat each second. */
    public static Dump following(Wire wire, Position from, long replicaId) throws IOException, SQLException {
        return new Dump(wire, from, replicaId);
    }

    /** Ends where the log ends. */
    public static Dump toTheEnd(Wire wire, Position from) throws IOException, SQLException {
        return new Dump(wire, from, DumpRequest.NO_REPLICA);
    }

    /** When the file of this point was begun. It fails as {@link #isPositionLost} if the log has no such point. */
    public static long fileCreated(Wire wire, LogPoint point) throws IOException, SQLException {
        try (Dump dump = toTheEnd(wire, Position.at(point))) {
            dump.skipTo = LogPoint.NONE;
            Event event;
            do {
                event = dump.next();
            } while (event != null && event.type() != EventType.FORMAT_DESCRIPTION);
            return dump.fileCreated();
        }
    }

    /** Whether the server says that it cannot serve its log from where it was asked to. */
    public static boolean isPositionLost(Exception e) {
        return e instanceof SQLException refusal
                && refusal.getErrorCode() == ER_FATAL_ERROR_READING_BINLOG
                && !String.valueOf(refusal.getMessage()).contains("same server_");
    }

    /**
     * The next event, or null if the server has ended the dump.
     *
     * @throws RuntimeException if the event is damaged
     */
    public @Nullable Event next() throws IOException, SQLException {
        while (true) {
            if (payload != null) {
                Event inner = payload.next();
                if (inner != null) {
                    return inner;
                }
                payload.close();
                payload = null;
            }
            byte[] frame = wire.readFirstFrame();
            if (frame[0] == END_OF_LOG) {
                return null;
            }
            Event event = unpack(frame);
            if (event != null && !isSkipped()) {
                return event;
            }
        }
    }

    /** Whether {@link #next} has an event at hand. */
    public boolean hasBuffered() {
        return payload != null || wire.hasBuffered();
    }

    /** Where the last event began. All events of a compressed transaction share its place. */
    public LogPoint start() {
        return framing.start();
    }

    public LogPoint end() {
        return framing.end();
    }

    public long fileCreated() {
        return framing.fileCreated();
    }

    @Override
    public void close() throws IOException {
        try (wire) {
            if (payload != null) {
                payload.close();
            }
        }
    }

    private boolean isSkipped() {
        if (skipTo.equals(LogPoint.NONE)) {
            return false;
        }
        boolean skipped = !end().isAfter(skipTo);
        skipTo = skipped ? skipTo : LogPoint.NONE;
        return skipped;
    }

    /** Null for a compressed transaction, whose events come next. */
    private @Nullable Event unpack(byte[] frame) throws IOException {
        boolean isPayload = Event.at(frame, Framing.EVENT_AT, 0).type() == EventType.TRANSACTION_PAYLOAD;
        if (!isPayload) {
            Event event = framing.whole(wire.joinedWithRest(frame));
            return event.type() == EventType.MARIADB_COMPRESSED ? MariaDbCompression.inflate(event) : event;
        }
        Event event;
        InputStream body;
        if (Wire.isContinued(frame)) {
            event = framing.begin(frame);
            InputStream packet = wire.streamWithRest(frame);
            packet.skipNBytes(Framing.EVENT_AT);
            body = new CheckedBody(packet, event.length(), framing.hasChecksums());
        } else {
            event = framing.whole(frame);
            body = new ByteArrayInputStream(frame, event.offset(), event.length());
        }
        if (isSkipped()) {
            body.skipNBytes(event.length());
        } else {
            payload = new Payload(Event.littleEndian(frame, event.offset(), frame.length - event.offset()), body);
        }
        return null;
    }
}
