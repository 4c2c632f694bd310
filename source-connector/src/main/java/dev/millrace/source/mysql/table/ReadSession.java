package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A connection for reading rows, which is opened on first use and again after {@link #close}. Only one thread may use
 * it, except for {@link #abort}.
 */
public final class ReadSession implements AutoCloseable {
    private final MySqlEndpoint endpoint;
    private final ColumnSettings columns;
    private final boolean waitsForLocks;
    private volatile @Nullable Connected connected;
    private String serverIdentity = "";
    private long connectedAt;

    public interface Step<T> {
        T run() throws SQLException, SchemaChangedException;
    }

    private record Connected(Connection connection, ServerInfo server, TableCatalog catalog, RowReader rows) {}

    /** A task passes false for {@code waitsForLocks}, since one locked table must not hold up its other tables. */
    public ReadSession(MySqlEndpoint endpoint, ColumnSettings columns, boolean waitsForLocks) {
        this.endpoint = endpoint;
        this.columns = columns;
        this.waitsForLocks = waitsForLocks;
    }

    public Connection connection() throws SQLException {
        return connect().connection;
    }

    public ServerInfo server() throws SQLException {
        return connect().server;
    }

    public TableCatalog catalog() throws SQLException {
        return connect().catalog;
    }

    public RowReader rows() throws SQLException {
        return connect().rows;
    }

    /** The identity of the server that gave the last answer, or "" before the first. */
    public String serverIdentity() {
        return serverIdentity;
    }

    public List<TableId> tables() throws SQLException {
        return catalog().tables(connection());
    }

    public Collection<CapturedTable> describe(Predicate<TableId> wanted) throws SQLException {
        List<TableId> ids = tables().stream().filter(wanted).toList();
        return catalog().describe(connection(), ids).values();
    }

    /** The server's guess at a table's row count, or -1 if it has none. */
    public long estimateRows(TableId table) throws SQLException {
        String sql = "SELECT TABLE_ROWS FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        String rows = Jdbc.text(connection(), sql, table.db(), table.table());
        return rows == null ? -1 : Long.parseLong(rows);
    }

    /** Runs the step on one snapshot, in a transaction that cannot write. */
    public <T> T inTransaction(Step<T> step) throws SQLException, SchemaChangedException {
        Connection connection = connection();
        Jdbc.run(connection, "START TRANSACTION READ ONLY");
        try {
            return step.run();
        } finally {
            if (!connection.isClosed()) {
                Jdbc.run(connection, "COMMIT");
            }
        }
    }

    /**
     * Runs the step, and closes the connection if it fails. {@code doing} follows "Cannot" in an error.
     *
     * @throws RedefinedException if a table's schema has changed
     * @throws UnavailableException if waiting may cure the failure
     */
    public <T> T ask(String doing, Step<T> step) {
        try {
            return step.run();
        } catch (SchemaChangedException e) {
            close();
            throw new RedefinedException();
        } catch (SQLException e) {
            close();
            String message = "Cannot " + doing + ": " + e.getMessage();
            throw MySqlErrors.isTransient(e) ? new UnavailableException(message, e) : new ConnectException(message, e);
        }
    }

    /** Does what {@link #ask} does, {@link #inTransaction}. */
    public <T> T read(String doing, Step<T> step) {
        return ask(doing, () -> inTransaction(step));
    }

    /** A connection keeps the grants that it began with, so after a denial this replaces one that is not new. */
    public void renewGrants() {
        if (System.nanoTime() - connectedAt > TableProbe.SESSION_RENEWAL_NANOS) {
            close();
        }
    }

    /** Ends a query that is waiting. Another thread calls this after it has interrupted the reading one. */
    public void abort() {
        Connected current = connected;
        if (current != null) {
            Jdbc.abort(current.connection);
        }
    }

    @Override
    public void close() {
        Connected current = connected;
        connected = null;
        Jdbc.discard(current == null ? null : current.connection);
    }

    private Connected connect() throws SQLException {
        Connected current = connected;
        if (current == null) {
            Connection connection = endpoint.connect();
            try {
                if (!waitsForLocks) {
                    TableProbe.limitLockWaits(connection);
                }
                ServerInfo server = ServerInfo.of(connection);
                TableCatalog catalog = new TableCatalog(columns, server);
                current = new Connected(connection, server, catalog, new RowReader(connection, catalog));
            } catch (SQLException e) {
                Jdbc.discard(connection);
                throw e;
            }
            connected = current;
            connectedAt = System.nanoTime();
            serverIdentity = current.server.identity();
        }
        return current;
    }
}
