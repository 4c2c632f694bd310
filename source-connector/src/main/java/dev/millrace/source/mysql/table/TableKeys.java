package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Finds out whether the key of a table's records identifies a row, which only a unique index guarantees. */
public final class TableKeys {
    /** The server sorts this many rows in seconds. */
    public static final int MAX_ROWS = 1_000_000;

    private TableKeys() {}

    /** Whether the table has a primary key, or a unique one of NOT NULL columns. */
    public static boolean hasOwn(CapturedTable table) {
        return !table.schema().uniques().isEmpty();
    }

    public static boolean isEnforced(CapturedTable table) {
        return table.schema().uniques().stream()
                .anyMatch(index -> index.columns().stream().map(Column::name).allMatch(table.keyColumns()::contains));
    }

    /** Whether two of the first {@link #MAX_ROWS} rows have one key. */
    public static boolean repeats(Connection connection, CapturedTable table, FromClause from) throws SQLException {
        String key = table.keyColumns().stream().map(TableId::quote).collect(joining(", "));
        String sql = "SELECT 1 FROM (SELECT " + key + " FROM " + from.sql() + " LIMIT " + MAX_ROWS
                + ") AS first_rows GROUP BY " + key + " HAVING COUNT(*) > 1 LIMIT 1";
        try (PreparedStatement query = from.prepare(connection, sql);
                ResultSet repeated = query.executeQuery()) {
            return repeated.next();
        }
    }
}
