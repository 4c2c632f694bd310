package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Named text from the server. What is NULL, or what this server's version lacks, reads as "". */
final class ResultRow {
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private ResultRow() {}

    static List<ResultRow> all(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData columns = result.getMetaData();
            List<ResultRow> rows = new ArrayList<>();
            while (result.next()) {
                ResultRow row = new ResultRow();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    row.values.put(columns.getColumnLabel(i), Objects.requireNonNullElse(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** The one value that a query gives. */
    static String value(Connection connection, String sql) throws SQLException {
        return all(connection, sql).get(0).first();
    }

    /** Global variables by name; {@code kind} is VARIABLES or STATUS. */
    static ResultRow global(Connection connection, String kind, String... names) throws SQLException {
        String list = "('" + String.join("','", names) + "')";
        ResultRow variables = new ResultRow();
        for (ResultRow row : all(connection, "SHOW GLOBAL " + kind + " WHERE Variable_name IN " + list)) {
            variables.values.put(row.get("Variable_name"), row.get("Value"));
        }
        return variables;
    }

    String get(String name) {
        return values.getOrDefault(name, "");
    }

    boolean isOn(String name) {
        return get(name).equals("ON");
    }

    /** The value of a row with one column. */
    String first() {
        return values.values().iterator().next();
    }
}
