package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds server settings under which changes miss the binlog, or cannot be read from it. */
final class BinlogChecks {
    static final String BINLOG_OFF =
            "The server's binlog is off. Start it with log_bin, a server_id and binlog_format=ROW.";

    static final String TABLES = "table.include.list";

    private BinlogChecks() {}

    static List<ServerProblem> settings(Connection connection) throws SQLException {
        ResultRow variables = ResultRow.global(
                connection, "VARIABLES", "log_bin", "binlog_format", "server_id", "binlog_storage_engine");
        List<ServerProblem> problems = new ArrayList<>();
        if (!variables.isOn("log_bin")) {
            problems.add(ServerProblem.hidingChanges(MySqlEndpoint.HOSTNAME, BINLOG_OFF));
        }
        List<String> faults = new ArrayList<>();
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
        faults.forEach(fault -> problems.add(new ServerProblem(MySqlEndpoint.HOSTNAME, fault)));
        return problems;
    }

    /** Reports a replica or cluster node that does not log the changes that it applies for other servers. */
    static List<ServerProblem> appliedChanges(Connection connection, ServerInfo server, ReplicationChannels channels)
            throws SQLException {
        ResultRow variables =
                ResultRow.global(connection, "VARIABLES", "log_slave_updates", "log_replica_updates", "wsrep_on");
        boolean logsApplied = variables.isOn("log_slave_updates") || variables.isOn("log_replica_updates");
        if (logsApplied || !(variables.isOn("wsrep_on") || channels.exist())) {
            return List.of();
        }
        return List.of(ServerProblem.hidingChanges(
                MySqlEndpoint.HOSTNAME,
                "The server applies changes from another server without logging them. Start it with "
                        + (hasReplicaNames(server) ? "log_replica_updates" : "log_slave_updates")
                        + "=ON, or connect to the server that takes the writes."));
    }

    static List<ServerProblem> filters(Connection connection, ServerInfo server, Collection<TableId> tables)
            throws SQLException {
        List<ResultRow> status = statusIfAllowed(connection, server);
        if (status.isEmpty()) {
            return List.of();
        }
        String only = status.get(0).get("Binlog_Do_DB");
        String ignored = status.get(0).get("Binlog_Ignore_DB");
        Map<String, ServerProblem> problems = new TreeMap<>();
        for (TableId table : tables) {
            // The server looks at the databases to ignore only if it was given none to log.
            if (only.isEmpty() ? lists(server, ignored, table.db()) : !lists(server, only, table.db())) {
                String remedy = only.isEmpty() ? "without binlog-ignore-db=" : "with binlog-do-db=";
                String message = "The server keeps changes to " + table + " and the rest of its database out of the"
                        + " binlog. Start it " + remedy + table.db() + ", or leave those tables out.";
                problems.putIfAbsent(table.db(), ServerProblem.hidingChanges(TABLES, message));
            }
        }
        return List.copyOf(problems.values());
    }

    /** Whether a comma-separated list names this database. */
    static boolean lists(ServerInfo server, String list, String db) {
        return (',' + server.fold(list) + ',').contains(',' + server.fold(db) + ',');
    }

    static boolean hasReplicaNames(ServerInfo server) {
        return !server.mariaDb() && server.version() >= 80026;
    }

    static List<ResultRow> statusIfAllowed(Connection connection, ServerInfo server) throws SQLException {
        try {
            return BinlogEnd.status(connection, server);
        } catch (SQLException e) {
            GrantChecks.requireDenied(e);
            return List.of();
        }
    }
}
