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
        CatalogWatcher watcher,
        StatementReach reach) {
    private static final Pattern ABOUT_CONSTRAINTS = Pattern.compile("(?i)\\b(foreign|references|constraint)\\b");

    void apply(LoggedStatement statement, String sql, BinlogEvent event, BinlogPoint end)
            throws IOException, SQLException {
        QueryEvent query = QueryEvent.of(event);
        long endSeconds = QueryEvent.endSeconds(event);
        if (!(statement instanceof LoggedStatement.Write)) {
            reach.forget();
        }
        if (statement instanceof Ddl ddl) {
            Set<TableId> removed = TableLifecycle.removedBy(sql, query.db(), query.sqlMode());
            boolean aboutConstraints = ddl.effect() != DdlEffect.CREATES_IF_ABSENT
                    && ABOUT_CONSTRAINTS.matcher(sql).find();
            alter(ddl, removed, aboutConstraints, end, endSeconds);
        } else if (statement instanceof LoggedStatement.DropDatabase drop) {
            List<TableId> dropped = tables.schemas.known().stream()
                    .filter(table -> server.fold(table.db()).equals(server.fold(drop.name())))
                    .toList();
            alter(new Ddl(dropped, DdlEffect.ANY), dropped, false, end, endSeconds);
        } else if (statement instanceof LoggedStatement.Truncate truncate) {
            truncate(tables.spell(truncate.table()), event.mayUseTemporaryTable());
            watcher.afterStatement(List.of(tables.spell(truncate.table())), List.of(), endSeconds);
        } else if (statement instanceof LoggedStatement.Write write) {
            RereadReason reason = reach.of(write, sql, query, end);
            if (reason != null) {
                transactions.add(new BinlogItem.AllStale(reason));
                cascades.dropSnapshots();
            }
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
            Ddl ours = new Ddl(captured, ddl.effect(), ddl.columns());
            boolean isRedundant = tables.schemas.isRedundant(ours);
            tables.schemas.afterDdl(ours, removed, end);
            if (isRedundant) {
                return; // It does not explain a new creation time, which would show a DROP that was not logged.
            }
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
}
