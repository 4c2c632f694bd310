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
 */
public record ServerInfo(
        boolean mariaDb, int version, String identity, boolean gtids, boolean foldsNames, boolean logsCascades) {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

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
                "innodb_native_foreign_keys");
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
                !mariaDb && variables.get("innodb_native_foreign_keys").equals("OFF"));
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

    static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("MariaDB");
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
