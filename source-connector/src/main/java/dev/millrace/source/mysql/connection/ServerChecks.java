package dev.millrace.source.mysql.connection;

import dev.millrace.source.emit.TableAccess;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what would keep the connector from following a server. The checks change nothing there. */
public final class ServerChecks {
    private ServerChecks() {}

    /** Finds every problem with the connection, the user's grants and the server's settings. */
    public static List<ServerProblem> problems(MySqlEndpoint endpoint) {
        return problems(endpoint, true);
    }

    /** Finds only what keeps the user from logging in. */
    public static List<ServerProblem> login(MySqlEndpoint endpoint) {
        return problems(endpoint, false);
    }

    private static List<ServerProblem> problems(MySqlEndpoint endpoint, boolean ofBinlog) {
        List<ServerProblem> problems = new ArrayList<>(LoginChecks.stores(endpoint));
        if (!problems.isEmpty()) {
            return problems;
        }
        try (Connection connection = endpoint.connect()) {
            ServerInfo server = ServerInfo.of(connection);
            if (ofBinlog) {
                problems.addAll(BinlogChecks.settings(connection));
                problems.addAll(
                        BinlogChecks.appliedChanges(connection, server, ReplicationChannels.of(connection, server)));
                problems.addAll(GrantChecks.missing(endpoint, connection, server));
            }
        } catch (IOException | SQLException e) {
            problems.add(LoginChecks.explain(endpoint, e));
        }
        return problems;
    }

    /** Whether the user can log in despite these problems, so that tables can be checked too. */
    public static boolean reachable(List<ServerProblem> problems) {
        return problems.stream().noneMatch(LoginChecks::preventsLogin);
    }

    /**
     * Finds the binlog and replication filters that keep changes to these tables out of the binlog. A binlog that is
     * off, or that the user may not look at, is left to {@link #problems}.
     */
    public static List<ServerProblem> unlogged(Connection connection, Collection<TableId> tables) throws SQLException {
        ServerInfo server = ServerInfo.of(connection);
        List<ServerProblem> problems = new ArrayList<>(BinlogChecks.filters(connection, server, tables));
        problems.addAll(ReplicationChannels.of(connection, server).problems(connection, tables));
        return problems;
    }

    /** Finds every server setting that keeps changes to these tables from being read from the binlog. */
    public static List<ServerProblem> binlog(Connection connection, ServerInfo server, Collection<TableId> tables)
            throws SQLException {
        List<ServerProblem> problems = new ArrayList<>(BinlogChecks.settings(connection));
        problems.addAll(BinlogChecks.filters(connection, server, tables));
        problems.addAll(replication(connection, server, tables));
        return problems;
    }

    /** Runs those checks of {@link #binlog} whose result can change without a restart of the server. */
    public static List<ServerProblem> replication(Connection connection, ServerInfo server, Collection<TableId> tables)
            throws SQLException {
        ReplicationChannels channels = ReplicationChannels.of(connection, server);
        List<ServerProblem> problems = new ArrayList<>(BinlogChecks.appliedChanges(connection, server, channels));
        problems.addAll(channels.problems(connection, tables));
        return problems;
    }

    /** Returns a warning if the server has any binlog filter, or purges its binlog at once. */
    public static Optional<String> binlogWarning(Connection connection, ServerInfo server) throws SQLException {
        return Stream.concat(
                        BinlogChecks.filterWarning(connection, server).stream(),
                        BinlogChecks.purgeWarning(connection).stream())
                .reduce((first, second) -> first + ' ' + second);
    }

    /** Returns a problem, with its GRANT, for each of these tables that the user can see but cannot read in full. */
    public static List<ServerProblem> unreadable(Connection connection, Collection<TableId> tables)
            throws SQLException {

        List<ServerProblem> problems = new ArrayList<>();
        for (TableId table : tables) {
            if (TableProbe.access(connection, table) == TableAccess.DENIED) {
                problems.add(GrantChecks.lacks(connection, "read all of " + table, "SELECT ON " + table.quoted()));
            }
        }
        return problems;
    }
}
