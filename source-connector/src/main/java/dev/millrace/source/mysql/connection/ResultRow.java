package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row of a small result, as text by column name. NULL, and a column that this server's version lacks, read as "". */
public final class ResultRow {
    private final Map<String, Integer> places;
    private final List<String> values = new ArrayList<>();

    private ResultRow(Map<String, Integer> places) {
        this.places = places;
    }

    public static List<ResultRow> all(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement query = Jdbc.prepare(connection, sql, parameters);
                ResultSet result = query.executeQuery()) {
            int count = result.getMetaData().getColumnCount();
            Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (int i = 0; i < count; i++) {
                places.put(result.getMetaData().getColumnLabel(i + 1), i);
            }
            List<ResultRow> rows = new ArrayList<>();
            while (result.next()) {
                ResultRow row = new ResultRow(places);
                for (int i = 1; i <= count; i++) {
                    row.values.add(Objects.requireNonNullElse(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    public static List<String> column(List<ResultRow> rows, String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    /** Returns the one value that a query gives. */
    static String value(Connection connection, String sql) throws SQLException {
        return all(connection, sql).get(0).get(0);
    }

    /** Returns the global variables that match LIKE patterns, as the columns of one row. */
    static ResultRow global(Connection connection, String variablesOrStatus, String... names) throws SQLException {
        String patterns = "'" + String.join("' OR Variable_name LIKE '", names) + "'";
        ResultRow variables = new ResultRow(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        for (ResultRow row :
                all(connection, "SHOW GLOBAL " + variablesOrStatus + " WHERE Variable_name LIKE " + patterns)) {
            variables.places.put(row.get("Variable_name"), variables.values.size());
            variables.values.add(row.get("Value"));
        }
        return variables;
    }

    public String get(String name) {
        Integer place = places.get(name);
        return place == null ? "" : values.get(place);
    }

    /** The first column has the index 0. */
    public String get(int index) {
        return values.get(index);
    }

    public boolean is(String name, String value) {
        return get(name).equals(value);
    }

    boolean hasNameFrom(String prefix) {
        return places.keySet().stream().anyMatch(name -> name.startsWith(prefix));
    }

    boolean isOn(String name) {
        return is(name, "ON");
    }

    public long number(String name) {
        return get(name).isEmpty() ? 0 : Long.parseLong(get(name));
    }

    /** The table that a row of information_schema is about. */
    public TableId table() {
        return new TableId(get("TABLE_SCHEMA"), get("TABLE_NAME"));
    }
}
