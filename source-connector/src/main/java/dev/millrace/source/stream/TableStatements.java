package dev.millrace.source.stream;

import dev.millrace.source.binlog.Event;
import dev.millrace.source.binlog.LogPoint;
import dev.millrace.source.cascade.Cascades;
import dev.millrace.source.change.LogItem;
import dev.millrace.source.change.Reason;
import dev.millrace.source.server.Server;
import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.Effect;
import dev.millrace.source.statement.Statement;
import dev.millrace.source.statement.Statement.Ddl;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** What statements do to the captured tables: they change rows without any rows event. */
record TableStatements(Server server, CapturedTables tables, Cascades cascades, Transactions transactions) {
    private static final Pattern ABOUT_CONSTRAINTS = Pattern.compile("(?i)\\b(foreign|references|constraint)\\b");

    void apply(Statement statement, String sql, Event event, LogPoint end) throws IOException, SQLException {
        if (statement instanceof Ddl ddl) {
            alter(ddl, ABOUT_CONSTRAINTS.matcher(sql).find(), end);
        } else if (statement instanceof Statement.DropDatabase drop) {
            List<TableId> dropped = tables.layouts().known().stream()
                    .filter(table -> server.fold(table.db()).equals(server.fold(drop.name())))
                    .toList();
            alter(new Ddl(dropped, Effect.ANY), false, end);
        } else if (statement instanceof Statement.Truncate truncate) {
            truncate(tables.names().of(truncate.table()), event.mayUseTemporaryTable());
        } else if (statement instanceof Statement.Write write && !isHousekeeping(write)) {
            // Triggers, views and functions can take it anywhere, and our grants do not show them.
            transactions.add(new LogItem.AllStale(Reason.STATEMENT));
            cascades.loseTrack();
        }
    }

    private void alter(Ddl ddl, boolean aboutConstraints, LogPoint end) throws IOException, SQLException {
        List<TableId> named = tables.names().ofNew(ddl.tables());
        List<TableId> captured = named.stream().filter(tables::captures).toList();
        if (!captured.isEmpty()) {
            tables.layouts().afterDdl(new Ddl(captured, ddl.effect(), ddl.addedColumns()), end);
            tables.joins().afterDdl(captured);
        }
        cascades.afterDdl(named, ddl.effect(), aboutConstraints, end);
    }

    private void truncate(TableId table, boolean mayBeTemporary) {
        if (tables.layouts().of(table) != null) {
            transactions.add(
                    mayBeTemporary
                            ? new LogItem.StaleTable(table, Reason.DEFINITION_CHANGED)
                            : new LogItem.Truncated(table));
        }
    }

    /** Such as the heartbeat that Amazon RDS writes into the mysql schema, which can have no triggers. */
    private boolean isHousekeeping(Statement.Write write) {
        return !write.targets().isEmpty()
                && write.targets().stream().allMatch(table -> table.db().equals("mysql") && !tables.captures(table));
    }
}
