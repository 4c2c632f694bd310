package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.PacketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;

/** Asks a server for its binlog, by GTIDs where the position has them. */
final class DumpRequest {
    /** A reader with this id evicts no other, and is told when it reaches the end of the binlog. */
    static final long NO_REPLICA = 0;

    private static final byte COM_BINLOG_DUMP_GTID = 0x1e;
    private static final int FIRST_EVENT = 4;
    private static final long MAX_OFFSET = 0xFFFF_FFFFL;

    private DumpRequest() {}

    /** Returns the point up to which the reader must skip by itself, since the command's offset has 32 bits. */
    static BinlogPoint send(PacketChannel channel, BinlogPosition from, long replicaId)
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
