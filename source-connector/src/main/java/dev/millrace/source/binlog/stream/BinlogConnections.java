package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.AddressWatcher;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.OutageException;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.TableCatalog;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The connections of one {@link BinlogSession}, which all lead to one server. Any thread may abort them. */
final class BinlogConnections implements AutoCloseable {
    private static final long CHECK_AFTER_IDLE_NANOS = 5_000_000_000L;
    private static final int CHECK_SECONDS = 5;

    final StreamSettings settings;
    private final ServerInfo server;
    private final TableCatalog catalog;
    private final ReadSession session;
    private final AddressWatcher address;
    private volatile @Nullable PacketChannel stream;
    private long usedAt = System.nanoTime();

    BinlogConnections(StreamSettings settings) throws SQLException {
        this.settings = settings;
        address = new AddressWatcher(settings.endpoint());
        session = newSession();
        server = session.server();
        catalog = session.catalog();
    }

    TableCatalog catalog() {
        return catalog;
    }

    ServerInfo server() {
        return server;
    }

    /** Returns the connection for queries. It is checked after a pause, since the server ends idle connections. */
    Connection sql() throws SQLException {
        if (System.nanoTime() - usedAt > CHECK_AFTER_IDLE_NANOS
                && !session.connection().isValid(CHECK_SECONDS)) {
            session.close();
        }
        usedAt = System.nanoTime();
        return requireSameServer(session).connection();
    }

    /** Makes {@link #sql} see the user's grants as they are now. */
    void renewGrants() {
        session.renewGrants();
    }

    /** The caller closes the session, and passes it through {@link #requireSameServer} before each use. */
    ReadSession newSession() {
        return new ReadSession(settings.endpoint(), settings.columns(), false);
    }

    /** Connects if need be. If the address now leads to another server, it fails as an outage does. */
    ReadSession requireSameServer(ReadSession used) throws SQLException {
        try {
            server.requireSame(used.server());
            return used;
        } catch (OutageException e) {
            used.close();
            throw e;
        }
    }

    /** Fails as an outage does once the address has passed to another server, although this one may still be up. */
    void requireAddressUnchanged() throws OutageException {
        if (address.hasLeft(server.identity())) {
            throw new OutageException("The address has passed to another server.");
        }
    }

    BinlogPoint binlogEnd() throws SQLException {
        return BinlogPoint.of(logEnd());
    }

    BinlogEnd logEnd() throws SQLException {
        return BinlogEnd.of(sql(), server);
    }

    /** Opens another raw connection, which the caller closes. */
    PacketChannel openChannel() throws IOException, SQLException {
        return settings.endpoint().openChannel(settings.readTimeout(), server);
    }

    /** Opens the raw connection that the stream itself is read from. */
    PacketChannel openStream() throws IOException, SQLException {
        stream = openChannel();
        return Objects.requireNonNull(stream);
    }

    void abort() {
        Jdbc.discard(stream);
        session.abort();
    }

    @Override
    public void close() {
        Jdbc.discard(stream);
        session.close();
    }
}
