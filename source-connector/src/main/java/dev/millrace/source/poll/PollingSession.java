package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.SchemaChangedException;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.poll.engine.RedefinedException;
import dev.millrace.source.poll.engine.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A task's connection. It is opened when needed, and sorts failures into retry, describe again or stop. */
final class PollingSession implements AutoCloseable {
    private final MySqlEndpoint endpoint;
    private final ColumnSettings shaping;
    private volatile @Nullable Session session;
    private String serverIdentity = "";
    private long connectedAt;

    PollingSession(MySqlEndpoint endpoint, ColumnSettings shaping) {
        this.endpoint = endpoint;
        this.shaping = shaping;
    }

    /** {@code doing} follows "Cannot" in an error. */
    <T> T ask(String doing, Work<T> work) {
        try {
            return work.run(connected());
        } catch (SchemaChangedException e) {
            close(); // It ends the transaction.
            throw new RedefinedException();
        } catch (SQLException e) {
            close();
            if (MySqlErrors.isTransient(e)) {
                throw new UnavailableException(String.valueOf(e.getMessage()), e);
            }
            throw new ConnectException("Cannot " + doing + ": " + e.getMessage(), e);
        }
    }

    /** The same in one snapshot, where nothing can be written. */
    <T> T read(String doing, Work<T> work) {
        return ask(doing, open -> {
            Jdbc.run(open.connection, "START TRANSACTION READ ONLY");
            T result = work.run(open);
            Jdbc.run(open.connection, "COMMIT");
            return result;
        });
    }

    /** Of the server that gave the last answer. */
    String serverIdentity() {
        return serverIdentity;
    }

    /** Makes the next request see the user's grants as they are now. */
    void renewGrants() {
        if (System.nanoTime() - connectedAt > TableProbe.SESSION_RENEWAL_NANOS) {
            close();
        }
    }

    void abort() {
        Session current = session;
        if (current != null) {
            Jdbc.abort(current.connection);
        }
    }

    @Override
    public void close() {
        Session current = session;
        session = null;
        Jdbc.discard(current == null ? null : current.connection);
    }

    private Session connected() throws SQLException {
        Session current = session;
        if (current == null) {
            Connection connection = endpoint.connect();
            try {
                TableProbe.limitLockWaits(connection);
                ServerInfo server = ServerInfo.of(connection);
                serverIdentity = server.identity();
                connectedAt = System.nanoTime();
                TableCatalog catalog = new TableCatalog(shaping, server);
                current = new Session(connection, catalog, new RowReader(connection, catalog));
            } catch (SQLException e) {
                Jdbc.discard(connection);
                throw e;
            }
            session = current;
        }
        return current;
    }

    record Session(Connection connection, TableCatalog catalog, RowReader reader) {}

    interface Work<T> {
        T run(Session session) throws SQLException, SchemaChangedException;
    }
}
