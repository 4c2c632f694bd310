package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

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
                problems.addAll(
                        LogChecks.appliedChanges(connection, server, ReplicationChannels.of(connection, server)));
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
     * The binlog filters and replication filters that keep changes to these tables out of the binlog. A binlog that is
     * off, or that the user may not look at, is left to {@link #problems}.
     */
    public static List<Problem> unlogged(Connection connection, Collection<TableId> tables) throws SQLException {
        Server server = Server.of(connection);
        List<Problem> problems = new ArrayList<>(LogChecks.filters(connection, server, tables));
        problems.addAll(replicationFilters(connection, ReplicationChannels.of(connection, server), tables));
        return problems;
    }

    /** Every server setting that keeps changes to these tables from being read from the binlog. */
    public static List<Problem> binlog(Connection connection, Server server, Collection<TableId> tables)
            throws SQLException {
        List<Problem> problems = new ArrayList<>(LogChecks.settings(connection, server));
        problems.addAll(LogChecks.filters(connection, server, tables));
        problems.addAll(replication(connection, server, tables));
        return problems;
    }

    /** The part of {@link #binlog} that can begin to lose changes without a restart of the server. */
    public static List<Problem> replication(Connection connection, Server server, Collection<TableId> tables)
            throws SQLException {
        ReplicationChannels channels = ReplicationChannels.of(connection, server);
        List<Problem> problems = new ArrayList<>(LogChecks.appliedChanges(connection, server, channels));
        problems.addAll(replicationFilters(connection, channels, tables));
        return problems;
    }

    /** Present if the server has any binlog filter, even one that keeps the captured databases. */
    public static Optional<String> binlogFilterWarning(Connection connection, Server server) throws SQLException {
        return LogChecks.filterWarning(connection, server);
    }

    private static List<Problem> replicationFilters(
            Connection connection, ReplicationChannels channels, Collection<TableId> tables) throws SQLException {
        List<Problem> problems = new ArrayList<>(channels.problems(tables));
        problems.addAll(GrantChecks.hiddenChannels(connection, channels));
        return problems;
    }

    /** A problem, with its GRANT, for each of these tables that the user can see but cannot read in full. */
    public static List<Problem> unreadable(Connection connection, Collection<TableId> tables) throws SQLException {
        return GrantChecks.unreadable(connection, tables);
    }
}
