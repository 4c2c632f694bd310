package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.connection.Outages;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.Catalog;
import dev.millrace.source.mysql.table.LayoutChangedException;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.Shaping;
import dev.millrace.source.poll.engine.RedefinedException;
import dev.millrace.source.poll.engine.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A task's connection. It is opened when needed, and sorts failures into retry, describe again or stop. */
final class Link implements AutoCloseable {
    private final Endpoint endpoint;
    private final Shaping shaping;
    private volatile @Nullable Session session;
    private String serverIdentity = "";
    private long connectedAt;

    Link(Endpoint endpoint, Shaping shaping) {
        this.endpoint = endpoint;
        this.shaping = shaping;
    }

    /** {@code doing} follows "Cannot" in an error. */
    <T> T ask(String doing, Work<T> work) {
        try {
            return work.run(connected());
        } catch (LayoutChangedException e) {
            close(); // It ends the transaction.
            throw new RedefinedException();
        } catch (SQLException e) {
            close();
            if (Outages.isTransient(e)) {
                throw new UnavailableException(String.valueOf(e.getMessage()), e);
            }
            throw new ConnectException("Cannot " + doing + ": " + e.getMessage(), e);
        }
    }

    /** The same in one snapshot, where nothing can be written. */
    <T> T read(String doing, Work<T> work) {
        return ask(doing, open -> {
            Sql.run(open.connection, "START TRANSACTION READ ONLY");
            T result = work.run(open);
            Sql.run(open.connection, "COMMIT");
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
            Sql.abort(current.connection);
        }
    }

    @Override
    public void close() {
        Session current = session;
        session = null;
        Sql.discard(current == null ? null : current.connection);
    }

    private Session connected() throws SQLException {
        Session current = session;
        if (current == null) {
            Connection connection = endpoint.connect();
            try {
                TableProbe.limitLockWaits(connection);
                Server server = Server.of(connection);
                serverIdentity = server.identity();
                connectedAt = System.nanoTime();
                Catalog catalog = new Catalog(shaping, server);
                current = new Session(connection, catalog, new RowReader(connection, catalog));
            } catch (SQLException e) {
                Sql.discard(connection);
                throw e;
            }
            session = current;
        }
        return current;
    }

    record Session(Connection connection, Catalog catalog, RowReader reader) {}

    interface Work<T> {
        T run(Session session) throws SQLException, LayoutChangedException;
    }
}
