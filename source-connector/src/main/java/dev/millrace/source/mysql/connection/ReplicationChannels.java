package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The channels through which a server applies other servers' changes.
 *
 * @param filters one for each channel that the user can see
 * @param someAreHidden whether there are further channels, whose filters the user may not see
 */
record ReplicationChannels(List<ReplicationFilter> filters, boolean someAreHidden) {
    static ReplicationChannels of(Connection connection, ServerInfo server) throws SQLException {
        String status = server.mariaDb()
                ? "SHOW ALL SLAVES STATUS"
                : BinlogChecks.hasReplicaNames(server) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        try {
            List<ReplicationFilter> filters = ResultRow.all(connection, status).stream()
                    .map(row -> new ReplicationFilter(server, row))
                    .toList();
            return new ReplicationChannels(filters, false);
        } catch (SQLException e) {
            GrantChecks.requireDenied(e);
            return server.mariaDb() ? ofVariables(connection, server) : new ReplicationChannels(List.of(), false);
        }
    }

    /**
     * MariaDB shows its replica status only with a further grant. Without that, its variables still tell how many
     * channels are running and how the default one is filtered.
     */
    private static ReplicationChannels ofVariables(Connection connection, ServerInfo server) throws SQLException {
        ResultRow status =
                ResultRow.global(connection, "STATUS", "Slaves_running", "Slave_running", "Slave_heartbeat_period");
        int running = (int) status.number("Slaves_running");
        if (running == 0) {
            return new ReplicationChannels(List.of(), false);
        }
        // Slave_running is off while the primary is away, but a channel that is set up keeps its heartbeat period.
        if (!status.isOn("Slave_running")
                && status.get("Slave_heartbeat_period").matches("[0.]*")) {
            return new ReplicationChannels(List.of(), true);
        }
        ResultRow options = ResultRow.global(connection, "VARIABLES", "replicate_%");
        return new ReplicationChannels(List.of(new ReplicationFilter(server, options)), running > 1);
    }

    boolean exist() {
        return !filters.isEmpty() || someAreHidden;
    }

    /** Returns a problem for each option that drops changes to these tables, and one if channels are hidden. */
    List<ServerProblem> problems(Connection connection, Collection<TableId> tables) throws SQLException {
        Map<String, List<TableId>> droppedBy = new LinkedHashMap<>();
        for (TableId table : tables) {
            // A replica of several sources often takes each database from one of them, and filters it from the rest.
            if (filters.stream().noneMatch(filter -> filter.asksFor(table))) {
                filters.forEach(filter -> filter.optionThatDrops(table)
                        .ifPresent(option -> droppedBy
                                .computeIfAbsent(describe(option, filter), unused -> new ArrayList<>())
                                .add(table)));
            }
        }
        List<ServerProblem> problems = new ArrayList<>();
        droppedBy.forEach((option, dropped) -> problems.add(ServerProblem.hidingChanges(
                BinlogChecks.TABLES,
                "The server is a replica whose " + option + " drops changes to " + dropped.get(0)
                        + (dropped.size() > 1 ? " and " + (dropped.size() - 1) + " more" : "")
                        + ". Change that filter and copy the missed rows from its source, connect to the server that"
                        + " takes the writes, or leave those tables out. If it is a replica no more, run RESET REPLICA"
                        + " ALL.")));
        if (someAreHidden) {
            String ability = "see whether the filters of the server's named replication connections drop captured rows";
            problems.add(GrantChecks.lacks(connection, ability, "SLAVE MONITOR ON *.*"));
        }
        return problems;
    }

    private static String describe(String option, ReplicationFilter filter) {
        return option.replace('_', '-') + (filter.channel().isEmpty() ? "" : " on channel '" + filter.channel() + "'");
    }
}
