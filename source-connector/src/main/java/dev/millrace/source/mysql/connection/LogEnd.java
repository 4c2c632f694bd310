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
public record LogEnd(String file, long position, String gtids) {

    public static LogEnd of(Connection connection, Server server) throws SQLException {
        String mariaDbGtids = server.mariaDb() ? Row.value(connection, "SELECT @@global.gtid_binlog_pos") : "";
        List<Row> rows = status(connection, server);
        if (rows.isEmpty()) {
            throw new SQLException(LogChecks.BINLOG_OFF);
        }
        Row status = rows.get(0);
        String gtids = server.mariaDb() ? mariaDbGtids : status.get("Executed_Gtid_Set");
        return new LogEnd(status.get("File"), Long.parseLong(status.get("Position")), gtids.replaceAll("\\s", ""));
    }

    /** One row, or none if the binlog is off. */
    static List<Row> status(Connection connection, Server server) throws SQLException {
        boolean renamed = !server.mariaDb() && server.version() >= 80200;
        return Row.all(connection, renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
    }
}
