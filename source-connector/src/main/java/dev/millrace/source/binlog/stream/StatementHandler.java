package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.sql.LoggedStatement;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import dev.millrace.source.mysql.sql.TableLifecycle;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Handles the logged statements that change tables without rows events: DDL, TRUNCATE and statement-format DML. */
record StatementHandler(
        ServerInfo server,
        CapturedTables tables,
        CascadeTracker cascades,
        TransactionBuffer transactions,
        CatalogWatcher watcher) {
    private static final Pattern ABOUT_CONSTRAINTS = Pattern.compile("(?i)\\b(foreign|references|constraint)\\b");

    void apply(LoggedStatement statement, String sql, BinlogEvent event, BinlogPoint end)
            throws IOException, SQLException {
        QueryEvent query = QueryEvent.of(event);
        long endSeconds = QueryEvent.endSeconds(event);
        if (statement instanceof Ddl ddl) {
            Set<TableId> removed = TableLifecycle.removedBy(sql, query.db(), query.sqlMode());
            alter(ddl, removed, ABOUT_CONSTRAINTS.matcher(sql).find(), end, endSeconds);
        } else if (statement instanceof LoggedStatement.DropDatabase drop) {
            List<TableId> dropped = tables.schemas.known().stream()
                    .filter(table -> server.fold(table.db()).equals(server.fold(drop.name())))
                    .toList();
            alter(new Ddl(dropped, DdlEffect.ANY), dropped, false, end, endSeconds);
        } else if (statement instanceof LoggedStatement.Truncate truncate) {
            truncate(tables.spell(truncate.table()), event.mayUseTemporaryTable());
            watcher.afterStatement(List.of(tables.spell(truncate.table())), List.of(), endSeconds);
        } else if (statement instanceof LoggedStatement.Write write && !isHousekeeping(write)) {
            // Through triggers, views and functions it can change any table, and our grants do not show those.
            transactions.add(new BinlogItem.AllStale(RereadReason.STATEMENT));
            cascades.dropSnapshots();
        } else {
            List<TableId> optimized = TableLifecycle.optimizedBy(sql, query.db(), query.sqlMode());
            watcher.afterStatement(optimized.stream().map(tables::spell).toList(), List.of(), endSeconds);
        }
    }

    private void alter(Ddl ddl, Collection<TableId> removes, boolean aboutConstraints, BinlogPoint end, long endSeconds)
            throws IOException, SQLException {
        List<TableId> named = tables.spellNew(ddl.tables());
        List<TableId> captured = named.stream().filter(tables::captures).toList();
        if (!captured.isEmpty()) {
            Set<TableId> removed = removes.stream().map(tables::spell).collect(Collectors.toSet());
            tables.schemas.afterDdl(new Ddl(captured, ddl.effect(), ddl.addedColumns()), removed, end);
            tables.documents.afterDdl(captured);
            watcher.afterStatement(captured, removed, endSeconds);
        }
        cascades.afterDdl(named, ddl.effect(), aboutConstraints, end);
    }

    private void truncate(TableId table, boolean mayBeTemporary) {
        if (tables.schemas.of(table) != null) {
            transactions.add(
                    mayBeTemporary
                            ? new BinlogItem.StaleTable(table, RereadReason.DEFINITION_CHANGED)
                            : new BinlogItem.Truncated(table));
        } else if (!mayBeTemporary) {
            tables.schemas.afterTruncate(table);
        }
    }

    /** Writes to the mysql schema, such as Amazon RDS's heartbeat, are harmless because it can have no triggers. */
    private boolean isHousekeeping(LoggedStatement.Write write) {
        return !write.targets().isEmpty()
                && write.targets().stream().allMatch(table -> table.db().equals("mysql") && !tables.captures(table));
    }
}
