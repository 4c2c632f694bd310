package dev.millrace.source.server;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds server settings under which changes miss the binlog, or cannot be read from it. */
final class LogChecks {
    static final String BINLOG_OFF =
            "The server's binlog is off. Start it with log_bin, a server_id and binlog_format=ROW.";

    private static final String TABLES = "table.include.list";

    private LogChecks() {}

    static List<Problem> settings(Connection connection, Server server) throws SQLException {
        Row variables = Row.global(
                connection,
                "VARIABLES",
                "log_bin",
                "binlog_format",
                "server_id",
                "log_slave_updates",
                "log_replica_updates",
                "wsrep_on",
                "binlog_storage_engine");
        List<String> faults = new ArrayList<>();
        if (!variables.isOn("log_bin")) {
            faults.add(BINLOG_OFF);
        }
        String format = variables.get("binlog_format");
        if (!format.isEmpty() && !format.equals("ROW")) {
            faults.add("The server's binlog_format is " + format + ", so changed rows are not logged. Run: SET GLOBAL"
                    + " binlog_format = 'ROW'; and set it in the server's configuration too.");
        }
        if (variables.get("server_id").equals("0")) {
            faults.add("The server's server_id is 0, so it serves its binlog to nobody. Give it another.");
        }
        if (!variables.get("binlog_storage_engine").isEmpty()) {
            faults.add("The server keeps its binlog in a storage engine, a format that Millrace does not read."
                    + " Start it without binlog_storage_engine.");
        }
        boolean logsApplied = variables.isOn("log_slave_updates") || variables.isOn("log_replica_updates");
        if (!logsApplied && (variables.isOn("wsrep_on") || isReplica(connection, server))) {
            faults.add("The server applies changes from another server without logging them. Start it with "
                    + (hasReplicaNames(server) ? "log_replica_updates" : "log_slave_updates")
                    + "=ON, or connect to the server that takes the writes.");
        }
        return faults.stream()
                .map(fault -> new Problem(Endpoint.HOSTNAME, fault))
                .toList();
    }

    static List<Problem> filters(Connection connection, Server server, Collection<TableId> tables) throws SQLException {
        List<Row> status = rowsIfAllowed(() -> LogEnd.status(connection, server));
        if (status.isEmpty()) {
            return List.of();
        }
        String only = status.get(0).get("Binlog_Do_DB");
        String ignored = status.get(0).get("Binlog_Ignore_DB");
        Map<String, Problem> problems = new TreeMap<>();
        for (TableId table : tables) {
            // The server looks at the databases to ignore only if it was given none to log.
            if (only.isEmpty() ? lists(server, ignored, table.db()) : !lists(server, only, table.db())) {
                String remedy = only.isEmpty() ? "without binlog-ignore-db=" : "with binlog-do-db=";
                problems.putIfAbsent(
                        table.db(),
                        new Problem(
                                TABLES,
                                "The server keeps changes to " + table
                                        + " and the rest of its database out of the binlog. Start it " + remedy
                                        + table.db()
                                        + ", or leave those tables out."));
            }
        }
        return List.copyOf(problems.values());
    }

    private static boolean lists(Server server, String list, String db) {
        return (',' + server.fold(list) + ',').contains(',' + server.fold(db) + ',');
    }

    private static boolean isReplica(Connection connection, Server server) throws SQLException {
        String status = server.mariaDb()
                ? "SHOW ALL SLAVES STATUS"
                : hasReplicaNames(server) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        if (!rowsIfAllowed(() -> Row.all(connection, status)).isEmpty()) {
            return true;
        }
        // MariaDB wants a fourth grant for that statement, but tells anyone how many sources it is following.
        return !List.of("", "0")
                .contains(Row.global(connection, "STATUS", "Slaves_running").get("Slaves_running"));
    }

    private static boolean hasReplicaNames(Server server) {
        return !server.mariaDb() && server.version() >= 80026;
    }

    private static List<Row> rowsIfAllowed(Query query) throws SQLException {
        try {
            return query.rows();
        } catch (SQLException e) {
            GrantChecks.requireDenied(e);
            return List.of();
        }
    }

    private interface Query {
        List<Row> rows() throws SQLException;
    }
}
