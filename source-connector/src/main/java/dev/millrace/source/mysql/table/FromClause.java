package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows FROM, and the values of its question marks. */
public record FromClause(String sql, List<@Nullable Object> parameters) {
    public static FromClause of(TableId table) {
        return new FromClause(table.quoted(), List.of());
    }

    /** The line break ends a comment on the query's last line. */
    public static FromClause ofQuery(String query, List<@Nullable Object> parameters) {
        return new FromClause("(" + query + "\n) AS statement_rows", parameters);
    }

    /** Adds an index hint and a condition. */
    FromClause where(String hint, String condition, List<Object> values) {
        List<@Nullable Object> all = new ArrayList<>(parameters);
        all.addAll(values);
        return new FromClause(sql + hint + " WHERE " + condition, all);
    }

    /** Prepares a statement that holds this clause once, and no other question mark. */
    PreparedStatement prepare(Connection connection, String statement) throws SQLException {
        return Jdbc.prepare(connection, statement, parameters.toArray());
    }
}
