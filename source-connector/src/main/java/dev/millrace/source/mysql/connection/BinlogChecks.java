package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds server settings under which changes miss the binlog, or cannot be read from it. */
final class BinlogChecks {
    static final String BINLOG_OFF =
            "The server's binlog is off. Start it with log_bin, a server_id and binlog_format=ROW.";

    static final String TABLES = "table.include.list";

    private BinlogChecks() {}

    static List<ServerProblem> settings(Connection connection) throws SQLException {
        ResultRow variables = ResultRow.global(
                connection,
                "VARIABLES",
                "log_bin",
                "binlog_format",
                "server_id",
                "binlog_storage_engine",
                "innodb_read_only");
        if (!variables.isOn("log_bin") && variables.isOn("innodb_read_only")) {
            // No row can change on this server, so the binlog misses nothing.
            throw new OutageException(
                    "The server is a reader without a binlog. Use the cluster's writer endpoint, which"
                            + " on Aurora can lead to a reader for a minute after a failover");
        }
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
            problems.add(ServerProblem.hidingChanges(
                    MySqlEndpoint.HOSTNAME,
                    "The server keeps its binlog in a storage engine, a format that Millrace does not read."
                            + " Start it without binlog_storage_engine."));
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

    /** The server filters DDL by the session's default database, whichever tables the statement names. */
    static Optional<String> filterWarning(Connection connection, ServerInfo server) throws SQLException {
        return statusIfAllowed(connection, server).stream()
                .flatMap(status -> Stream.of(
                        "binlog-do-db=" + status.get("Binlog_Do_DB"),
                        "binlog-ignore-db=" + status.get("Binlog_Ignore_DB")))
                .filter(option -> !option.endsWith("="))
                .findFirst()
                .map(option -> "The server runs with " + option + ". It does not log a TRUNCATE or other DDL of a"
                        + " captured table if the session's default database is one that it filters out, so the index"
                        + " could keep deleted rows. Start it without binlog filters, or USE the table's own database"
                        + " before such statements.");
    }

    /** On Azure a retention of 0 keeps nothing, while elsewhere it keeps everything. */
    static Optional<String> purgeWarning(Connection connection) throws SQLException {
        ResultRow variables =
                ResultRow.global(connection, "VARIABLES", "version", "aad_auth_only", "binlog_expire_logs_seconds");
        boolean isAzure = variables.get("version").contains("azure") || !variables.is("aad_auth_only", "");
        return isAzure && variables.is("binlog_expire_logs_seconds", "0")
                ? Optional.of("Azure deletes each binlog file as soon as nobody reads it, so even a restart of the"
                        + " connector can make it read all tables again. Set the server parameter"
                        + " binlog_expire_logs_seconds to more than the longest outage, such as 259200.")
                : Optional.empty();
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
