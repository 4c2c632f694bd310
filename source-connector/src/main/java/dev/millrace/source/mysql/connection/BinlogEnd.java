package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Where the binlog ends. The position and the GTIDs are two readings, so on a busy server they may differ by a few
 * transactions; the GTIDs are never the later one.
 *
 * @param gtids MySQL's executed set or MariaDB's {@code gtid_binlog_pos}, without whitespace; "" if there are none
 */
public record BinlogEnd(String file, long position, String gtids) {
    public static BinlogEnd of(Connection connection, ServerInfo server) throws SQLException {
        String mariaDbGtids = server.mariaDb() ? ResultRow.value(connection, "SELECT @@global.gtid_binlog_pos") : "";
        List<ResultRow> rows = status(connection, server);
        if (rows.isEmpty()) {
            // The checks of the next connection tell whether this will last.
            throw new OutageException(BinlogChecks.BINLOG_OFF);
        }
        ResultRow status = rows.get(0);
        String gtids = server.mariaDb() ? mariaDbGtids : status.get("Executed_Gtid_Set");
        return new BinlogEnd(status.get("File"), Long.parseLong(status.get("Position")), gtids.replaceAll("\\s", ""));
    }

    /** Returns one row, or none if the binlog is off. */
    static List<ResultRow> status(Connection connection, ServerInfo server) throws SQLException {
        boolean renamed = !server.mariaDb() && server.version() >= 80200;
        return ResultRow.all(connection, renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    }
}
