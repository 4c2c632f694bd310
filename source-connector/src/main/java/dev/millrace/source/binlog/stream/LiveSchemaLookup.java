package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.binlog.stream.SchemaLookup.InspectedTable;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.ColumnClause;
import dev.millrace.source.mysql.sql.StatementParser;
import dev.millrace.source.mysql.table.CapturedTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers the questions of {@link SchemaTracker} from the server's catalog and from its binlog. */
final class LiveSchemaLookup implements SchemaLookup {
    private final BinlogConnections connections;
    private final StatementDecoder decoder;
    private final PositionTracker positions;
    private final DdlAhead ahead;
    private BinlogPoint skimmedTo = BinlogPoint.NONE;

    LiveSchemaLookup(BinlogConnections connections, StatementDecoder decoder, PositionTracker positions) {
        this.connections = connections;
        this.decoder = decoder;
        this.positions = positions;
        ahead = new DdlAhead(connections.server(), connections.settings::follows);
    }

    @Override
    public Map<TableId, InspectedTable> inspect(Collection<TableId> tables) throws SQLException {
        List<TableId> readable = new ArrayList<>();
        Map<TableId, InspectedTable> found = new HashMap<>();
        for (TableId id : tables) {
            TableAccess access = TableProbe.access(connections.sql(), id);
            if (access == TableAccess.READABLE) {
                readable.add(id);
            } else if (access == TableAccess.LOCKED) {
                inspectLocked(id).ifPresent(status -> found.put(id, status));
            }
        }
        Map<TableId, CapturedTable> schemas = connections.catalog().describe(connections.sql(), readable);
        schemas.forEach((id, table) -> found.put(id, described(table, TableAccess.READABLE)));
        for (TableId id : tables) {
            if (!found.containsKey(id)) {
                found.put(id, new InspectedTable(probe(id), null));
            }
        }
        return found;
    }

    @Override
    public TableProbe probe(TableId table) throws SQLException {
        return TableProbe.of(connections.sql(), table);
    }

    /** Describes a locked table, which the catalog can usually do. Returns empty if it cannot. */
    private Optional<InspectedTable> inspectLocked(TableId id) throws SQLException {
        boolean current = hasAllCommitted() || awaitEndOfDdl(id);
        try {
            Map<TableId, CapturedTable> schemas = connections.catalog().describe(connections.sql(), List.of(id));
            TableAccess access = current ? TableAccess.READABLE : TableAccess.LOCKED;
            return Optional.ofNullable(schemas.get(id)).map(table -> described(table, access));
        } catch (SQLException e) {
            if (TableProbe.answerIn(e).isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** DDL is logged before the catalog shows it. The barrier tells when it is visible, without the table's lock. */
    private boolean hasAllCommitted() throws SQLException {
        try {
            return positions.barrier().isExact() && positions.barrier().await(connections.sql());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Waits for the exclusive lock that DDL holds. LOCK TABLES keeps that lock after the DDL has ended. */
    private boolean awaitEndOfDdl(TableId id) throws SQLException {
        do {
            try {
                Jdbc.run(connections.sql(), "SHOW CREATE TABLE " + id.quoted());
                return true;
            } catch (SQLException e) {
                TableAccess answer = TableProbe.answerIn(e).orElseThrow(() -> e);
                if (answer != TableAccess.LOCKED) {
                    return false;
                }
            }
        } while (connections.settings.stopsAtGaps()); // Such a source must skip no event, even if other tables wait.
        return false;
    }

    /** Skims over a second connection, and never skims a part of the binlog twice. */
    @Override
    public BinlogPoint lookAhead() throws IOException, SQLException {
        BinlogPoint end = connections.binlogEnd();
        BinlogPosition from =
                skimmedTo.isAfter(positions.point()) ? BinlogPosition.at(skimmedTo) : positions.position();
        if (end.isAfter(from.point())) {
            skim(from, end);
            skimmedTo = end;
        }
        return end;
    }

    private void skim(BinlogPosition from, BinlogPoint end) throws IOException, SQLException {
        try (PacketChannel channel = connections.openChannel();
                BinlogDump dump = BinlogDump.toTheEnd(channel, from)) {
            while (end.isAfter(dump.end())) {
                BinlogEvent event = dump.next();
                if (event == null) {
                    connections.logEnd(); // This query fails if the dump ended because the server is going down.
                    break;
                } else if (event.type() == EventType.QUERY) {
                    QueryEvent query = QueryEvent.of(event);
                    String sql = decoder.of(query);
                    ahead.note(StatementParser.read(sql, query.db(), query.sqlMode()), sql, dump.end());
                }
            }
        }
    }

    @Override
    public BinlogPoint lastDdl(TableId table) {
        return ahead.last(table);
    }

    @Override
    public Optional<List<ColumnClause>> clausesAfter(TableId table, BinlogPoint here) {
        return ahead.clausesAfter(table, here);
    }

    /** Whether the catalog may no longer show a trigger, a view or a foreign key that was there at this point. */
    boolean mayLosePathsAfter(BinlogPoint here) throws IOException, SQLException {
        lookAhead();
        return ahead.lastLostPath().isAfter(here);
    }

    @Override
    public CapturedTable remainsOf(TableId dropped) {
        return connections.catalog().remainsOf(dropped);
    }

    private static InspectedTable described(CapturedTable table, TableAccess access) {
        return new InspectedTable(new TableProbe(table.id(), access, true), table);
    }
}
