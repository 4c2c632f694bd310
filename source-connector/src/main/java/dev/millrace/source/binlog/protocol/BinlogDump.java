package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;
import dev.millrace.source.mysql.connection.PacketChannel;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A server's binlog as plain events, however it was compressed. For one thread. */
public final class BinlogDump implements Closeable {
    private static final byte END_OF_LOG = (byte) 0xFE;
    private static final int ER_FATAL_ERROR_READING_BINLOG = 1236;

    private final PacketChannel wire;
    private final @Nullable Wires forCopies;
    private final EventFramer framing = new EventFramer();
    private BinlogPoint skipTo;
    private @Nullable TransactionPayload payload;

    /** Opens further connections to the same server. */
    public interface Wires {
        PacketChannel open() throws IOException, SQLException;
    }

    private BinlogDump(PacketChannel wire, BinlogPosition from, long replicaId, @Nullable Wires forCopies)
            throws IOException, SQLException {
        this.wire = wire;
        this.forCopies = forCopies;
        this.skipTo = DumpRequest.send(wire, from, replicaId);
    }

    /** Waits for new events at the end of the log, with a heartbeat each second. */
    public static BinlogDump following(PacketChannel wire, BinlogPosition from, long replicaId, Wires forCopies)
            throws IOException, SQLException {
        return new BinlogDump(wire, from, replicaId, forCopies);
    }

    /** Ends where the log ends. For skimming: damage to a huge compressed transaction may show only at its end. */
    public static BinlogDump toTheEnd(PacketChannel wire, BinlogPosition from) throws IOException, SQLException {
        return new BinlogDump(wire, from, DumpRequest.NO_REPLICA, null);
    }

    /** When the file of this point was begun. It fails as {@link #isPositionLost} if the log has no such point. */
    public static long fileCreated(PacketChannel wire, BinlogPoint point) throws IOException, SQLException {
        try (BinlogDump dump = toTheEnd(wire, BinlogPosition.at(point))) {
            dump.skipTo = BinlogPoint.NONE;
            BinlogEvent event;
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
     * @throws IllegalArgumentException if the event is damaged. The message says where it is, and quotes none of it.
     */
    public @Nullable BinlogEvent next() throws IOException, SQLException {
        try {
            while (payload == null) {
                byte[] frame = wire.readFirstFrame();
                if (endsTheLog(frame)) {
                    return null;
                }
                BinlogEvent event = unpack(framing.header(frame), frame);
                if (event != null) {
                    return event;
                }
            }
            BinlogEvent inner = payload.next();
            if (payload.isDrained()) {
                payload.close();
                payload = null;
            }
            return inner;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the event at " + start() + " is damaged: " + e.getMessage(), e);
        }
    }

    /** Whether {@link #next} has an event at hand. */
    public boolean hasBuffered() {
        return payload != null || wire.hasBuffered();
    }

    /** Where the last event began. All events of a compressed transaction share its place. */
    public BinlogPoint start() {
        return framing.start();
    }

    public BinlogPoint end() {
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

    /** Null for an event that is skipped, and for a compressed transaction, whose events come next. */
    private @Nullable BinlogEvent unpack(EventHeader header, byte[] frame) throws IOException, SQLException {
        if (isTooLargeToHold(header, frame)) {
            InputStream body = framing.streamed(header, wire.streamWithRest(frame));
            if (isSkipped()) {
                body.transferTo(OutputStream.nullOutputStream());
            } else {
                payload = new TransactionPayload(new ByteReader(frame).skip(EventFramer.BODY_AT), proven(body));
            }
            return null;
        }
        BinlogEvent event = framing.whole(header, wire.joinedWithRest(frame));
        if (isSkipped()) {
            return null;
        } else if (event.type() == EventType.TRANSACTION_PAYLOAD) {
            payload = new TransactionPayload(
                    event.fields(), new ByteArrayInputStream(frame, event.offset(), event.length()));
            return null;
        }
        return event.type() == EventType.MARIADB_COMPRESSED ? MariaDbCompression.inflate(event) : event;
    }

    private InputStream proven(InputStream body) throws IOException, SQLException {
        if (forCopies == null) {
            return body;
        }
        try (PacketChannel second = forCopies.open();
                BinlogDump copy = toTheEnd(second, BinlogPosition.at(start()))) {
            return new VerifiedCopyStream(body, copy.largeBodyAt(start()));
        }
    }

    private InputStream largeBodyAt(BinlogPoint point) throws IOException, SQLException {
        for (byte[] frame = wire.readFirstFrame();
                !endsTheLog(frame) && !end().isAfter(point);
                frame = wire.readFirstFrame()) {
            EventHeader header = framing.header(frame);
            if (end().equals(point) && isTooLargeToHold(header, frame)) {
                return framing.streamed(header, wire.streamWithRest(frame));
            }
            unpack(header, frame);
        }
        throw new EOFException("A second connection found no compressed transaction at " + point);
    }

    private static boolean endsTheLog(byte[] frame) {
        return frame.length > 0 && frame[0] == END_OF_LOG;
    }

    private static boolean isTooLargeToHold(EventHeader header, byte[] frame) {
        return header.type() == EventType.TRANSACTION_PAYLOAD && PacketChannel.isContinued(frame);
    }

    /** Whether the event just framed lies before the point that was asked for. */
    private boolean isSkipped() throws SQLException {
        if (skipTo.equals(BinlogPoint.NONE)) {
            return false;
        } else if (end().isAfter(skipTo)) {
            throw new SQLException("No event starts at " + skipTo, "HY000", ER_FATAL_ERROR_READING_BINLOG);
        }
        skipTo = end().equals(skipTo) ? BinlogPoint.NONE : skipTo;
        return true;
    }
}
