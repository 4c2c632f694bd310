package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tests privileges by using them, so that it does not matter by which role or name they were granted. */
final class GrantChecks {
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1143, 1227);
    private static final int CANNOT_DUMP = 1236;
    private static final Pattern GRANTS_SELECT = Pattern.compile("GRANT (SELECT|ALL PRIVILEGES)\\b");

    private GrantChecks() {}

    static List<ServerProblem> missing(MySqlEndpoint endpoint, Connection connection, ServerInfo server)
            throws IOException, SQLException {
        List<ServerProblem> problems = new ArrayList<>();

        // There is no table to try, so ask. The list includes active roles, and SELECT always comes first in its line.
        if (ResultRow.all(connection, "SHOW GRANTS").stream()
                .noneMatch(row -> GRANTS_SELECT.matcher(row.get(0)).lookingAt())) {
            problems.add(lacks(connection, "read any table", "SELECT ON *.*"));
        }
        if (!mayDump(endpoint)) {
            problems.add(lacks(connection, "read the binlog", "REPLICATION SLAVE ON *.*"));
        }
        try {
            BinlogEnd.status(connection, server);
        } catch (SQLException e) {
            requireDenied(e);
            String privilege = server.mariaDb() && server.version() >= 100502 ? "BINLOG MONITOR" : "REPLICATION CLIENT";
            String ability = "see the binlog's position" + (server.mariaDb() ? " (REPLICATION CLIENT)" : "");
            problems.add(lacks(connection, ability, privilege + " ON *.*"));
        }
        return problems;
    }

    /** Rethrows the failure, unless a missing privilege caused it. */
    static void requireDenied(SQLException failure) throws SQLException {
        if (!DENIED.contains(failure.getErrorCode())) {
            throw failure;
        }
    }

    private static boolean mayDump(MySqlEndpoint endpoint) throws IOException, SQLException {
        try (PacketChannel channel = endpoint.openChannel(Duration.ofMillis(endpoint.connectTimeoutMs()))) {
            channel.execute("SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE'");
            channel.requestBinlog("", 4, 0); // This asks as no replica, so that none is evicted.

            try {
                channel.read();
                return true;
            } catch (SQLException e) {
                if (e.getErrorCode() == CANNOT_DUMP) {
                    return true; // The privilege is checked first.
                }
                requireDenied(e);
                return false;
            }
        }
    }

    /** Builds the problem of a missing privilege, with the GRANT statement that gives it. */
    static ServerProblem lacks(Connection connection, String ability, String grant) throws SQLException {
        String account = ResultRow.value(connection, "SELECT CURRENT_USER()");
        int at = account.lastIndexOf('@');
        String quoted = TableId.quote(account.substring(0, at)) + '@' + TableId.quote(account.substring(at + 1));
        return new ServerProblem(
                MySqlEndpoint.USER, "The user may not " + ability + ". Run: GRANT " + grant + " TO " + quoted + ";");
    }
}
