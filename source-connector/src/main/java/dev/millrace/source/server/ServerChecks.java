package dev.millrace.source.server;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Finds what would keep the connector from following a server. The checks change nothing there. */
public final class ServerChecks {
    private ServerChecks() {}

    /** Every problem with the connection, the user's grants and the server's settings. */
    public static List<Problem> problems(Endpoint endpoint) {
        return problems(endpoint, true);
    }

    /** Only what keeps the user from logging in. */
    public static List<Problem> login(Endpoint endpoint) {
        return problems(endpoint, false);
    }

    private static List<Problem> problems(Endpoint endpoint, boolean ofBinlog) {
        List<Problem> problems = new ArrayList<>(LoginChecks.stores(endpoint));
        if (!problems.isEmpty()) {
            return problems;
        }
        try (Connection connection = endpoint.connect()) {
            Server server = Server.of(connection);
            if (ofBinlog) {
                problems.addAll(LogChecks.settings(connection, server));
                problems.addAll(GrantChecks.missing(endpoint, connection, server));
            }
        } catch (IOException | SQLException e) {
            problems.add(LoginChecks.explain(endpoint, e));
        }
        return problems;
    }

    /** Whether, for all these {@link #problems}, a connection can be had, so that tables can be checked too. */
    public static boolean reachable(List<Problem> problems) {
        return problems.stream().noneMatch(LoginChecks::preventsLogin);
    }

    /**
     * A problem for each database of these tables that the server keeps out of its binlog. There are none if the
     * binlog is off or the user may not look, which {@link #problems} reports.
     */
    public static List<Problem> unlogged(Connection connection, Collection<TableId> tables) throws SQLException {
        return LogChecks.filters(connection, Server.of(connection), tables);
    }

    /** A problem, with its GRANT, for each of these tables that the user can see but cannot read in full. */
    public static List<Problem> unreadable(Connection connection, Collection<TableId> tables) throws SQLException {
        return GrantChecks.unreadable(connection, tables);
    }
}
