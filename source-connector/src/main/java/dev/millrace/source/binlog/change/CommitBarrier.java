package dev.millrace.source.binlog.change;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.ServerInfo;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that the stream has passed. A server writes a transaction to the binlog before it commits it, so a
 * SELECT must wait until they are visible.
 */
public record CommitBarrier(ServerInfo server, @Nullable Gtids gtids, BinlogPoint point) {
    private static final int WAIT_SECONDS = 1;
    private static final int POLL_MILLIS = 5;

    /** Without an exact barrier, {@link #await} proves nothing and the reader must look for uncommitted rows. */
    public boolean isExact() {
        return server.mariaDb() || (server.gtids() && gtids != null);
    }

    /** Waits up to a second, and returns whether a new transaction would see them all. Call it outside any. */
    public boolean await(Connection connection) throws SQLException, InterruptedException {
        if (server.mariaDb()) {
            for (int waited = 0; waited < WAIT_SECONDS * 1000; waited += POLL_MILLIS) {
                if (!point.isAfter(committed(connection))) {
                    return true;
                }
                Thread.sleep(POLL_MILLIS);
            }
            return false;
        }
        String sql = "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ?)";
        return !isExact() || "0".equals(Jdbc.text(connection, sql, String.valueOf(gtids), WAIT_SECONDS));
    }

    private static BinlogPoint committed(Connection connection) throws SQLException {
        Jdbc.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        String file = Jdbc.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_file'");
        String offset = Jdbc.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_position'");
        Jdbc.run(connection, "COMMIT");
        return new BinlogPoint(Objects.requireNonNull(file), Long.parseLong(offset));
    }
}
