package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Lists and copies a server's tables. */
public final class Tables {
    private static final Set<String> SERVERS_OWN = Set.of("mysql", "sys", "information_schema", "performance_schema");

    private Tables() {}

    public static List<String> in(Database database, String schema) {
        return firstColumn(database, "SHOW TABLES FROM `" + schema + "`");
    }

    /** As a restored dump would, and without a trace in the target's binlog. */
    static void copy(Database from, Database to) {
        attempt("copy the tables", () -> {
            try (Connection source = from.connect();
                    Connection target = to.connect();
                    Statement ddl = target.createStatement()) {
                ddl.execute("SET sql_log_bin = 0, foreign_key_checks = 0, autocommit = 0");
                for (String schema : firstColumn(from, "SHOW DATABASES")) {
                    if (!SERVERS_OWN.contains(schema)) {
                        ddl.execute(definition(from, "DATABASE `" + schema + "`"));
                        ddl.execute("USE `" + schema + "`");
                        for (String table : in(from, schema)) {
                            String name = "`" + schema + "`.`" + table + "`";
                            ddl.execute(definition(from, "TABLE " + name));
                            copyRows(source, target, name);
                            ddl.execute("COMMIT");
                        }
                    }
                }
                return true;
            }
        });
    }

    private static void copyRows(Connection source, Connection target, String table) throws SQLException {
        try (Statement select = source.createStatement();
                ResultSet rows = select.executeQuery("SELECT * FROM " + table)) {
            int columns = rows.getMetaData().getColumnCount();
            String values = String.join(", ", Collections.nCopies(columns, "?"));
            try (PreparedStatement insert =
                    target.prepareStatement("INSERT INTO " + table + " VALUES (" + values + ")")) {
                while (rows.next()) {
                    for (int column = 1; column <= columns; column++) {
                        insert.setObject(column, rows.getObject(column));
                    }
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        }
    }

    private static String definition(Database database, String object) {
        return database.query("SHOW CREATE " + object).get(0).get(1);
    }

    private static List<String> firstColumn(Database database, String query) {
        return database.query(query).stream().map(row -> row.get(0)).toList();
    }
}
