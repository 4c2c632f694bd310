package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.cascade.Cascades;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Query;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.Effect;
import dev.millrace.source.mysql.sql.Statement;
import dev.millrace.source.mysql.sql.Statement.Ddl;
import dev.millrace.source.mysql.sql.TableLifecycle;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What statements do to the captured tables: they change rows without any rows event. */
record TableStatements(
        Server server, CapturedTables tables, Cascades cascades, Transactions transactions, CatalogWatcher watcher) {
    private static final Pattern ABOUT_CONSTRAINTS = Pattern.compile("(?i)\\b(foreign|references|constraint)\\b");

    void apply(Statement statement, String sql, Event event, LogPoint end) throws IOException, SQLException {
        Query query = Query.of(event);
        long endSeconds = Query.endSeconds(event);
        if (statement instanceof Ddl ddl) {
            Set<TableId> removed = TableLifecycle.removedBy(sql, query.db(), query.sqlMode());
            alter(ddl, removed, ABOUT_CONSTRAINTS.matcher(sql).find(), end, endSeconds);
        } else if (statement instanceof Statement.DropDatabase drop) {
            List<TableId> dropped = tables.layouts().known().stream()
                    .filter(table -> server.fold(table.db()).equals(server.fold(drop.name())))
                    .toList();
            alter(new Ddl(dropped, Effect.ANY), dropped, false, end, endSeconds);
        } else if (statement instanceof Statement.Truncate truncate) {
            truncate(tables.names().of(truncate.table()), event.mayUseTemporaryTable());
            watcher.afterStatement(List.of(tables.names().of(truncate.table())), List.of(), endSeconds);
        } else if (statement instanceof Statement.Write write && !isHousekeeping(write)) {
            // Triggers, views and functions can take it anywhere, and our grants do not show them.
            transactions.add(new LogItem.AllStale(Reason.STATEMENT));
            cascades.loseTrack();
        } else {
            List<TableId> optimized = TableLifecycle.optimizedBy(sql, query.db(), query.sqlMode());
            watcher.afterStatement(optimized.stream().map(tables.names()::of).toList(), List.of(), endSeconds);
        }
    }

    private void alter(Ddl ddl, Collection<TableId> removes, boolean aboutConstraints, LogPoint end, long endSeconds)
            throws IOException, SQLException {
        List<TableId> named = tables.names().ofNew(ddl.tables());
        List<TableId> captured = named.stream().filter(tables::captures).toList();
        if (!captured.isEmpty()) {
            Set<TableId> removed = removes.stream().map(tables.names()::of).collect(Collectors.toSet());
            tables.layouts().afterDdl(new Ddl(captured, ddl.effect(), ddl.addedColumns()), removed, end);
            tables.joins().afterDdl(captured);
            watcher.afterStatement(captured, removed, endSeconds);
        }
        cascades.afterDdl(named, ddl.effect(), aboutConstraints, end);
    }

    private void truncate(TableId table, boolean mayBeTemporary) {
        if (tables.layouts().of(table) != null) {
            transactions.add(
                    mayBeTemporary
                            ? new LogItem.StaleTable(table, Reason.DEFINITION_CHANGED)
                            : new LogItem.Truncated(table));
        } else if (!mayBeTemporary) {
            tables.layouts().afterTruncate(table);
        }
    }

    /** Such as the heartbeat that Amazon RDS writes into the mysql schema, which can have no triggers. */
    private boolean isHousekeeping(Statement.Write write) {
        return !write.targets().isEmpty()
                && write.targets().stream().allMatch(table -> table.db().equals("mysql") && !tables.captures(table));
    }
}
