package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Short forms of the JDBC calls that we make often. */
public final class Jdbc {
    private static final Logger LOG = LoggerFactory.getLogger(Jdbc.class);

    private Jdbc() {}

    public static void run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Returns the last column of the first row, which suits SHOW statements too, or null if there is no row. */
    public static @Nullable String text(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement query = prepare(connection, sql, parameters);
                ResultSet result = query.executeQuery()) {
            return result.next() ? result.getString(result.getMetaData().getColumnCount()) : null;
        }
    }

    public static PreparedStatement prepare(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        PreparedStatement query = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            query.setObject(i + 1, parameters[i]);
        }
        return query;
    }

    /** Closes a connection that is being given up, and only logs a failure to close it. */
    public static void discard(@Nullable AutoCloseable connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (Exception e) {
            LOG.debug("A connection to MySQL did not close cleanly", e);
        }
    }

    /** Ends a connection that another thread may be waiting on. */
    public static void abort(Connection connection) {
        discard(MySqlLogin.socketOf(connection)); // The driver's own abort waits for the query to end.
    }
}
