package dev.millrace.source.api;

import dev.millrace.source.document.DocumentReader;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.FromClause;
import dev.millrace.source.mysql.table.KeyedReader;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.SchemaChangedException;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.poll.engine.RedefinedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;

/** One connection, and the source's own readers on it. */
public final class InspectionSession implements AutoCloseable {
    private static final long MAX_BYTES = 4 << 20;

    private final Connection connection;
    private final ServerInfo server;
    private final TableCatalog catalog;
    private final RowReader rows;
    private final DocumentReader documents;

    public interface Step<T> {
        T run() throws SQLException, SchemaChangedException;
    }

    public InspectionSession(MySqlEndpoint endpoint, ColumnSettings shaping) {
        Connection opened = null;
        try {
            opened = endpoint.connect();
            server = ServerInfo.of(opened);
        } catch (SQLException e) {
            Jdbc.discard(opened);
            throw new ConnectException("Cannot connect to " + endpoint + ": " + e.getMessage(), e);
        }
        connection = opened;
        catalog = new TableCatalog(shaping, server);
        rows = new RowReader(connection, catalog);
        documents = new DocumentReader(rows);
    }

    public Connection connection() {
        return connection;
    }

    public ServerInfo server() {
        return server;
    }

    public TableCatalog catalog() {
        return catalog;
    }

    public Collection<CapturedTable> describe(Predicate<TableId> wanted) throws SQLException {
        return catalog.describe(
                        connection,
                        catalog.tables(connection).stream().filter(wanted).toList())
                .values();
    }

    public TableRows of(CapturedTable table) {
        TableId id = table.id();
        return new TableRows(
                table,
                (after, most) -> read(id, () -> rows.next(table, after, null, most, MAX_BYTES)),
                keys -> read(id, () -> rows.byKeys(table, keys, MAX_BYTES)),
                () -> estimate(id));
    }

    public TableRows of(JoinedDocument document) {
        TableId id = document.id();
        return new TableRows(
                document,
                (after, most) -> read(id, () -> documents.next(document, after, null, most, MAX_BYTES)),
                keys -> read(id, () -> documents.byKeys(document, keys, MAX_BYTES)),
                () -> estimate(document.rootId()));
    }

    /** A statement's result, which has the layout of {@code table}. */
    public TableRows of(CapturedTable table, FromClause result) {
        KeyedReader reader = new KeyedReader(connection, table, result);
        return new TableRows(
                table,
                (after, most) -> read(table.id(), () -> reader.next(after, most, MAX_BYTES)),
                keys -> read(table.id(), () -> reader.byKeys(keys, MAX_BYTES)),
                () -> 0);
    }

    /** {@code doing} follows "Cannot" in an error. */
    public <T> T ask(String doing, Step<T> step) {
        try {
            return step.run();
        } catch (SchemaChangedException e) {
            throw new RedefinedException();
        } catch (SQLException e) {
            throw new ConnectException("Cannot " + doing + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        Jdbc.discard(connection);
    }

    private <T> T read(TableId table, Step<T> step) {
        return ask("read " + table, () -> {
            Jdbc.run(connection, "START TRANSACTION READ ONLY");
            try {
                return step.run();
            } finally {
                if (!connection.isClosed()) {
                    Jdbc.run(connection, "COMMIT");
                }
            }
        });
    }

    private long estimate(TableId table) {
        String sql = "SELECT IFNULL(SUM(TABLE_ROWS), 0) FROM information_schema.TABLES"
                + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        return ask(
                "estimate the size of " + table,
                () -> Long.parseLong(String.valueOf(Jdbc.text(connection, sql, table.db(), table.table()))));
    }
}
