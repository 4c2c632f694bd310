package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.cascade.Host;
import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.document.Joins;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Catalog;
import dev.millrace.source.mysql.table.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows the session to the code that follows foreign keys. */
record CascadeHost(Upstream upstream, Catalog catalog, Survey survey, CapturedTables tables, Progress progress)
        implements Host {
    @Override
    public Connection sql() throws SQLException {
        return upstream.sql();
    }

    @Override
    public Connection connect() throws SQLException {
        return upstream.connect();
    }

    @Override
    public Map<TableId, Table> describe(Collection<TableId> ids) throws SQLException {
        Map<TableId, Table> described = new HashMap<>();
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
    public @Nullable Table layout(TableId captured) {
        return tables.layouts().of(captured);
    }

    @Override
    public Joins joins() {
        return tables.joins();
    }

    @Override
    public LogPoint transactionStart() {
        return progress.position().point();
    }

    @Override
    public Barrier barrier() {
        return progress.barrier();
    }
}
