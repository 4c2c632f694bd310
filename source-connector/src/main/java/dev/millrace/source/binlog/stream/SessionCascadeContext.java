package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.TableCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows the session to the code that follows foreign keys. */
record SessionCascadeContext(
        BinlogConnections upstream,
        TableCatalog catalog,
        SchemaLookup survey,
        CapturedTables tables,
        PositionTracker progress)
        implements CascadeContext {
    @Override
    public Connection sql() throws SQLException {
        return upstream.sql();
    }

    @Override
    public Connection connect() throws SQLException {
        return upstream.connect();
    }

    @Override
    public Map<TableId, CapturedTable> describe(Collection<TableId> ids) throws SQLException {
        Map<TableId, CapturedTable> described = new HashMap<>();
        survey.inspect(ids).forEach((id, status) -> described.compute(id, (unused, none) -> status.table()));
        return described;
    }

    @Override
    public TableId spell(TableId written) {
        return tables.names().of(written);
    }

    @Override
    public Set<TableId> captured() {
        return tables.layouts().known();
    }

    @Override
    public boolean isCaptured(TableId table) {
        return tables.layouts().isKnown(table);
    }

    @Override
    public @Nullable CapturedTable layout(TableId captured) {
        return tables.layouts().of(captured);
    }

    @Override
    public DocumentTracker joins() {
        return tables.joins();
    }

    @Override
    public BinlogPoint transactionStart() {
        return progress.position().point();
    }

    @Override
    public CommitBarrier barrier() {
        return progress.barrier();
    }
}
