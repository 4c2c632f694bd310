package dev.millrace.source.binlog.change;

import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The transactions that the stream has passed. A server logs a transaction before it commits it, so a SELECT has to
 * wait for them.
 */
public record Barrier(Server server, @Nullable Gtids gtids, LogPoint point) {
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
                        .equals(Sql.text(
                                connection,
                                "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ?)",
                                String.valueOf(gtids),
                                WAIT_SECONDS));
    }

    private static LogPoint committed(Connection connection) throws SQLException {
        Sql.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        String file = Sql.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_file'");
        String offset = Sql.text(connection, "SHOW STATUS LIKE 'binlog_snapshot_position'");
        Sql.run(connection, "COMMIT");
        return new LogPoint(Objects.requireNonNull(file), Long.parseLong(offset));
    }
}
