package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What kind of server a connection leads to.
 *
 * @param version 80036 for 8.0.36
 * @param identity {@code server_uuid}; on MariaDB, which has none, {@code server_id@hostname:port}
 * @param gtids whether every transaction has a GTID
 * @param foldsNames whether names of tables and databases ignore letter case
 * @param logsCascades whether rows changed by a foreign key's action appear in the binlog
 * @param addsRowIds whether a table without a primary key may get a hidden last column, as on Alibaba's RDS
 */
public record ServerInfo(
        boolean mariaDb,
        int version,
        String identity,
        boolean gtids,
        boolean foldsNames,
        boolean logsCascades,
        boolean addsRowIds) {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    public ServerInfo(
            boolean mariaDb, int version, String identity, boolean gtids, boolean foldsNames, boolean logsCascades) {
        this(mariaDb, version, identity, gtids, foldsNames, logsCascades, false);
    }

    public static ServerInfo of(Connection connection) throws SQLException {
        ResultRow variables = ResultRow.global(
                connection,
                "VARIABLES",
                "version",
                "server_uuid",
                "server_id",
                "hostname",
                "port",
                "gtid_mode",
                "lower_case_table_names",
                "innodb_native_foreign_keys",
                "rds\\_%");
        boolean mariaDb = isMariaDb(connection);
        int version = number(variables.get("version"));
        return new ServerInfo(
                mariaDb,
                version,
                mariaDb
                        ? variables.get("server_id") + '@' + variables.get("hostname") + ':' + variables.get("port")
                        : variables.get("server_uuid"),
                mariaDb || variables.isOn("gtid_mode"),
                !variables.get("lower_case_table_names").equals("0"),
                !mariaDb && variables.get("innodb_native_foreign_keys").equals("OFF"),
                variables.hasNameFrom("rds_"));
    }

    /** Whether the server is a Galera node that numbers transactions by itself, so that its GTIDs are no other node's. */
    public static boolean hasLocalGtids(Connection connection) throws SQLException {
        ResultRow variables = ResultRow.global(connection, "VARIABLES", "wsrep_on", "wsrep_gtid_mode");
        return variables.isOn("wsrep_on") && variables.is("wsrep_gtid_mode", "OFF");
    }

    /** The server's clock, in nanoseconds since 1970. */
    public static long clockNanos(Connection connection) throws SQLException {
        String micros =
                ResultRow.value(connection, "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))");
        return Long.parseLong(micros) * 1000;
    }

    /** Normalizes a table's name, so that names which this server treats as one are equal. */
    public TableId fold(TableId table) {
        return new TableId(fold(table.db()), fold(table.table()));
    }

    /** Normalizes a database's name in the same way. */
    public String fold(String name) {
        if (!foldsNames) {
            return name;
        }
        // The server folds letter by letter. String.toLowerCase has rules for a final sigma and a dotted I.
        StringBuilder folded = new StringBuilder(name.length());
        name.codePoints().map(Character::toLowerCase).forEach(folded::appendCodePoint);
        return folded.toString();
    }

    /** Fails as an outage does unless a new connection has reached this very server. */
    public void requireSame(ServerInfo reached) throws OutageException {
        if (!reached.identity.equals(identity)) {
            throw new OutageException("The address now leads to another server.");
        }
    }

    /** A proxy such as ProxySQL greets with a version of its own, so this runs a comment that only MariaDB executes. */
    static boolean isMariaDb(Connection connection) throws SQLException {
        return ResultRow.value(connection, "SELECT 0 /*M! + 1 */").equals("1");
    }

    private static int number(String version) throws SQLException {
        Matcher parts = VERSION.matcher(version);
        if (!parts.lookingAt()) {
            throw new SQLException("The server's version, '" + version + "', is not one of MySQL or MariaDB.");
        }
        return Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3));
    }
}
