package dev.millrace.source.binlog.stream;

import dev.millrace.source.mysql.connection.LogEnd;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.connection.Wire;
import java.io.IOException;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The connections of one stretch of reading, all to one server. Any thread may {@link #abort} them. */
final class Upstream implements AutoCloseable {
    private static final long CHECK_AFTER_IDLE_NANOS = 5_000_000_000L;
    private static final int CHECK_SECONDS = 5;

    private final StreamSettings settings;
    private final Server server;
    private volatile Connection sql;
    private volatile @Nullable Wire stream;
    private long usedAt = System.nanoTime();
    private long renewedAt = usedAt;

    Upstream(StreamSettings settings) throws SQLException {
        this.settings = settings;
        sql = settings.endpoint().connect();
        try {
            server = Server.of(sql);
            TableProbe.limitLockWaits(sql);
        } catch (SQLException e) {
            Sql.discard(sql);
            throw e;
        }
    }

    Server server() {
        return server;
    }

    /** Hours may pass between two uses, and the server ends idle connections. */
    Connection sql() throws SQLException {
        if (System.nanoTime() - usedAt > CHECK_AFTER_IDLE_NANOS && !sql.isValid(CHECK_SECONDS)) {
            reconnect();
        }
        usedAt = System.nanoTime();
        return sql;
    }

    /** Makes {@link #sql} see the user's grants as they are now. */
    void renewGrants() throws SQLException {
        if (System.nanoTime() - renewedAt > TableProbe.SESSION_RENEWAL_NANOS) {
            reconnect();
        }
    }

    private void reconnect() throws SQLException {
        Sql.discard(sql);
        sql = connect();
        TableProbe.limitLockWaits(sql);
        renewedAt = System.nanoTime();
    }

    /** A further connection, for its caller to close. */
    Connection connect() throws SQLException {
        Connection connection = settings.endpoint().connect();
        try {
            if (!Server.of(connection).identity().equals(server.identity())) {
                String message = settings.endpoint() + " now leads to another server.";
                throw new SQLException(message, new SocketException(message));
            }
            return connection;
        } catch (SQLException e) {
            Sql.discard(connection);
            throw e;
        }
    }

    LogEnd logEnd() throws SQLException {
        return LogEnd.of(sql(), server);
    }

    /** A further raw connection, for its caller to close. */
    Wire openWire() throws IOException, SQLException {
        return settings.endpoint().openWire(settings.readTimeout());
    }

    /** The raw connection that the stream itself is read from. */
    Wire openStream() throws IOException, SQLException {
        stream = openWire();
        return Objects.requireNonNull(stream);
    }

    void abort() {
        Sql.discard(stream);
        Sql.abort(sql);
    }

    @Override
    public void close() {
        Sql.discard(stream);
        Sql.discard(sql);
    }
}
