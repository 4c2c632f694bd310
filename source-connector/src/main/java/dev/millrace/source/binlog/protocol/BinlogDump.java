package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.PacketChannel;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads a server's binlog as plain events, however it was compressed. It is not thread-safe. */
public final class BinlogDump implements Closeable {
    /** A reader with this id evicts no other, and is told when it reaches the end of the binlog. */
    private static final long NO_REPLICA = 0;

    private static final byte COM_BINLOG_DUMP_GTID = 0x1e;
    private static final int FIRST_EVENT = 4;
    private static final long MAX_OFFSET = 0xFFFF_FFFFL;
    private static final byte END_OF_LOG = (byte) 0xFE;
    private static final int ER_FATAL_ERROR_READING_BINLOG = 1236;

    private final PacketChannel channel;
    private final @Nullable ChannelFactory forCopies;
    private final EventFramer framer = new EventFramer();
    private BinlogPoint skipTo;
    private @Nullable TransactionPayload payload;

    /** Opens further connections to the same server. */
    public interface ChannelFactory {
        PacketChannel open() throws IOException, SQLException;
    }

    private BinlogDump(PacketChannel channel, BinlogPosition from, long replicaId, @Nullable ChannelFactory forCopies)
            throws IOException, SQLException {
        this.channel = channel;
        this.forCopies = forCopies;
        this.skipTo = request(channel, from, replicaId);
    }

    /** Starts a dump that waits for new events at the end of the binlog, with a heartbeat each second. */
    public static BinlogDump following(
            PacketChannel channel, BinlogPosition from, long replicaId, ChannelFactory forCopies)
            throws IOException, SQLException {
        return new BinlogDump(channel, from, replicaId, forCopies);
    }

    /** Starts a dump that ends with the binlog. It is only for skimming, as damage to a huge event may show late. */
    public static BinlogDump toTheEnd(PacketChannel channel, BinlogPosition from) throws IOException, SQLException {
        return new BinlogDump(channel, from, NO_REPLICA, null);
    }

    /** Returns when this point's file was created. If there is no such point, see {@link #isPositionLost}. */
    public static long fileCreated(PacketChannel channel, BinlogPoint point) throws IOException, SQLException {
        try (BinlogDump dump = toTheEnd(channel, BinlogPosition.at(point))) {
            dump.skipTo = BinlogPoint.NONE;
            BinlogEvent event;
            do {
                event = dump.next();
            } while (event != null && event.type() != EventType.FORMAT_DESCRIPTION);
            return dump.fileCreated();
        }
    }

    /** Whether the server says that it cannot serve its binlog from the requested position. */
    public static boolean isPositionLost(Exception e) {
        return e instanceof SQLException refusal
                && refusal.getErrorCode() == ER_FATAL_ERROR_READING_BINLOG
                && !MySqlErrors.meansNoBinlog(refusal)
                && !String.valueOf(refusal.getMessage()).contains("same server_");
    }

    /**
     * Returns the next event, or null if the server has ended the dump.
     *
     * @throws IllegalArgumentException if the event is damaged. The message says where it is, and quotes none of it.
     */
    public @Nullable BinlogEvent next() throws IOException, SQLException {
        try {
            while (payload == null) {
                byte[] frame = channel.readFirstFrame();
                if (endsTheDump(frame)) {
                    return null;
                }
                BinlogEvent event = unpack(framer.header(frame), frame);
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

    /** Whether {@link #next} can return without waiting. */
    public boolean hasBuffered() {
        return payload != null || channel.hasBuffered();
    }

    /** Returns where the last event began. All events of a compressed transaction share its position. */
    public BinlogPoint start() {
        return framer.start();
    }

    public BinlogPoint end() {
        return framer.end();
    }

    public long fileCreated() {
        return framer.fileCreated();
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (payload != null) {
                payload.close();
            }
        }
    }

    /** Returns null for an event that is skipped, and for a compressed transaction, whose events come next. */
    private @Nullable BinlogEvent unpack(EventHeader header, byte[] frame) throws IOException, SQLException {
        if (isTooLargeToHold(header, frame)) {
            InputStream body = framer.streamed(header, channel.streamWithRest(frame));
            if (isSkipped()) {
                body.transferTo(OutputStream.nullOutputStream());
            } else {
                payload = new TransactionPayload(new ByteReader(frame).skip(EventFramer.BODY_AT), proven(body));
            }
            return null;
        }
        BinlogEvent event = framer.whole(header, channel.joinedWithRest(frame));
        if (isSkipped()) {
            return null;
        } else if (event.type() == EventType.TRANSACTION_PAYLOAD) {
            payload = new TransactionPayload(
                    event.fields(), new ByteArrayInputStream(frame, event.offset(), event.length()));
            return null;
        }
        return event.type() == EventType.MARIADB_COMPRESSED ? event.inflated() : event;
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
        for (byte[] frame = channel.readFirstFrame();
                !endsTheDump(frame) && !end().isAfter(point);
                frame = channel.readFirstFrame()) {
            EventHeader header = framer.header(frame);
            if (end().equals(point) && isTooLargeToHold(header, frame)) {
                return framer.streamed(header, channel.streamWithRest(frame));
            }
            unpack(header, frame);
        }
        throw new EOFException("A second connection found no compressed transaction at " + point);
    }

    private static boolean endsTheDump(byte[] frame) {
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

    /** Asks for the binlog. Returns the point up to which to skip here, since the command's offset has 32 bits. */
    private static BinlogPoint request(PacketChannel channel, BinlogPosition from, long replicaId)
            throws IOException, SQLException {
        // With NONE, the one event that comes before a file's format description has no checksum.
        channel.execute("SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
                + " @master_heartbeat_period = 1000000000, @source_heartbeat_period = 1000000000,"
                + " @mariadb_slave_capability = 4, net_write_timeout = 600");
        BinlogPoint point = from.point();
        if (from.gtids() instanceof MySqlGtids gtids) {
            byte[] set = gtids.encode();
            channel.send(ByteBuffer.allocate(23 + set.length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(COM_BINLOG_DUMP_GTID)
                    .putShort((short) (replicaId == NO_REPLICA ? 1 : 0))
                    .putInt((int) replicaId)
                    .putInt(0)
                    .putLong(FIRST_EVENT)
                    .putInt(set.length)
                    .put(set)
                    .array());
        } else if (from.gtids() instanceof MariaDbGtids gtids && !gtids.isEmpty()) {
            channel.execute("SET @slave_connect_state = '" + gtids + "'");
            channel.requestBinlog("", FIRST_EVENT, replicaId);
        } else if (point.offset() <= MAX_OFFSET) {
            channel.requestBinlog(point.file(), point.offset(), replicaId);
        } else {
            channel.requestBinlog(point.file(), FIRST_EVENT, replicaId);
            return point;
        }
        return BinlogPoint.NONE;
    }
}
