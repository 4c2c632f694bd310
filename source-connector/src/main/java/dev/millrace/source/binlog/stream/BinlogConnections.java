package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.TableCatalog;
import java.io.IOException;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The connections of one stretch of reading, all to one server. Any thread may {@link #abort} them. */
final class BinlogConnections implements AutoCloseable {
    private static final long CHECK_AFTER_IDLE_NANOS = 5_000_000_000L;
    private static final int CHECK_SECONDS = 5;

    private final StreamSettings settings;
    private final ServerInfo server;
    private final TableCatalog catalog;
    private volatile Connection sql;
    private volatile @Nullable PacketChannel stream;
    private long usedAt = System.nanoTime();
    private long renewedAt = usedAt;

    BinlogConnections(StreamSettings settings) throws SQLException {
        this.settings = settings;
        sql = settings.endpoint().connect();
        try {
            server = ServerInfo.of(sql);
            TableProbe.limitLockWaits(sql);
        } catch (SQLException e) {
            Jdbc.discard(sql);
            throw e;
        }
        catalog = new TableCatalog(settings.shaping(), server);
    }

    TableCatalog catalog() {
        return catalog;
    }

    ServerInfo server() {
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
        Jdbc.discard(sql);
        sql = connect();
        TableProbe.limitLockWaits(sql);
        renewedAt = System.nanoTime();
    }

    /** A further connection, for its caller to close. */
    Connection connect() throws SQLException {
        Connection connection = settings.endpoint().connect();
        try {
            if (!ServerInfo.of(connection).identity().equals(server.identity())) {
                String message = settings.endpoint() + " now leads to another server.";
                throw new SQLException(message, new SocketException(message));
            }
            return connection;
        } catch (SQLException e) {
            Jdbc.discard(connection);
            throw e;
        }
    }

    BinlogPoint binlogEnd() throws SQLException {
        return BinlogPoint.of(logEnd());
    }

    BinlogEnd logEnd() throws SQLException {
        return BinlogEnd.of(sql(), server);
    }

    /** A further raw connection, for its caller to close. */
    PacketChannel openWire() throws IOException, SQLException {
        return settings.endpoint().openWire(settings.readTimeout());
    }

    /** The raw connection that the stream itself is read from. */
    PacketChannel openStream() throws IOException, SQLException {
        stream = openWire();
        return Objects.requireNonNull(stream);
    }

    void abort() {
        Jdbc.discard(stream);
        Jdbc.abort(sql);
    }

    @Override
    public void close() {
        Jdbc.discard(stream);
        Jdbc.discard(sql);
    }
}
