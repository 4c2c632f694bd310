package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.TableCatalog;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers from the server, on the log's thread.
 *
 * @param waitsForLocks for a source that must not pass over any event, even if that holds up the other tables
 */
record LiveSchemaLookup(
        BinlogConnections upstream,
        TableCatalog catalog,
        DdlLookahead lookahead,
        PositionTracker progress,
        boolean waitsForLocks)
        implements SchemaLookup {
    @Override
    public Map<TableId, InspectedTable> inspect(Collection<TableId> tables) throws SQLException {
        List<TableId> readable = new ArrayList<>();
        Map<TableId, InspectedTable> found = new HashMap<>();
        for (TableId id : tables) {
            TableAccess access = TableProbe.access(upstream.sql(), id);
            if (access == TableAccess.READABLE) {
                readable.add(id);
            } else if (access == TableAccess.LOCKED) {
                inspectLocked(id).ifPresent(status -> found.put(id, status));
            }
        }
        catalog.describe(upstream.sql(), readable)
                .forEach((id, table) -> found.put(id, InspectedTable.of(table, TableAccess.READABLE)));
        for (TableId id : tables) {
            if (!found.containsKey(id)) {
                found.put(id, new InspectedTable(probe(id), null));
            }
        }
        return found;
    }

    @Override
    public TableProbe probe(TableId table) throws SQLException {
        return TableProbe.of(upstream.sql(), table);
    }

    /** The catalog describes most tables in spite of a lock. Empty if it does not describe this one. */
    private Optional<InspectedTable> inspectLocked(TableId id) throws SQLException {
        boolean current = hasAllCommitted() || awaitEndOfDdl(id);
        try {
            return Optional.ofNullable(
                            catalog.describe(upstream.sql(), List.of(id)).get(id))
                    .map(table -> InspectedTable.of(table, current ? TableAccess.READABLE : TableAccess.LOCKED));
        } catch (SQLException e) {
            if (TableProbe.answerIn(e).isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** DDL is logged before the catalog shows it. The barrier tells when it does, without the table's lock. */
    private boolean hasAllCommitted() throws SQLException {
        try {
            return progress.barrier().isExact() && progress.barrier().await(upstream.sql());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits for the exclusive lock that DDL holds. LOCK TABLES keeps that lock after the DDL has ended. */
    private boolean awaitEndOfDdl(TableId id) throws SQLException {
        do {
            try {
                Jdbc.run(upstream.sql(), "SHOW CREATE TABLE " + id.quoted());
                return true;
            } catch (SQLException e) {
                if (TableProbe.answerIn(e).isEmpty()) {
                    throw e;
                }
                if (!TableProbe.isLockTimeout(e)) {
                    return false;
                }
            }
        } while (waitsForLocks);
        return false;
    }

    @Override
    public BinlogPoint lookAhead() throws IOException, SQLException {
        BinlogPoint end = BinlogPoint.of(upstream.logEnd());
        lookahead.skim(progress.position(), end);
        return end;
    }

    @Override
    public BinlogPoint lastDdl(TableId table) {
        return lookahead.lastDdl(table);
    }

    @Override
    public CapturedTable remainsOf(TableId dropped) {
        return catalog.remainsOf(dropped);
    }
}
