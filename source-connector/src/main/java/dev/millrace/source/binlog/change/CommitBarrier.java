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
 * The transactions that the stream has passed. A server logs a transaction before it commits it, so a SELECT has to
 * wait for them.
 */
public record CommitBarrier(ServerInfo server, @Nullable Gtids gtids, BinlogPoint point) {
    private static final int WAIT_SECONDS = 1;
    private static final int POLL_MILLIS = 5;

    /** If not, {@link #await} proves nothing, and the reader must look for rows that are being committed. */
    public boolean isExact() {
        return server.mariaDb() || (server.gtids() && gtids != null);
    }

    /** Waits up to a second, outside any transaction, and says whether a new one would see them all. */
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
        return !isExact()
                || "0"
                        .equals(Jdbc.text(
                                connection,
                                "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ?)",
                                String.valueOf(gtids),
                                WAIT_SECONDS));
    }

    private static BinlogPoint committed(Connection connection) throws SQLException {
        Jdbc.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        String file = Jdbc.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_file'");
        String offset = Jdbc.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_position'");
        Jdbc.run(connection, "COMMIT");
        return new BinlogPoint(Objects.requireNonNull(file), Long.parseLong(offset));
    }
}
