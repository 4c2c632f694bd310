package dev.millrace.source.server;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One-line statements. */
public final class Sql {
    private Sql() {}

    public static void run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The last column of the first row, which suits SHOW too; null if there is no row. */
    public static @Nullable String text(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                query.setObject(i + 1, parameters[i]);
            }
            try (ResultSet result = query.executeQuery()) {
                return result.next() ? result.getString(result.getMetaData().getColumnCount()) : null;
            }
        }
    }

    /** For a connection that is given up, where a failure to close changes nothing. */
    public static void discard(@Nullable AutoCloseable connection) {
        Utils.closeQuietly(connection, "a connection to MySQL");
    }

    /** Ends a connection that another thread may be waiting on. */
    public static void abort(Connection connection) {
        discard(() -> connection.abort(Runnable::run));
    }
}
