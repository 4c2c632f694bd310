package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.sql.LoggedStatement;
import dev.millrace.source.mysql.sql.StatementParser;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Skims the log ahead of the stream for DDL. The catalog tells a table's layout now, and that is its layout where
 * the stream stands only if no DDL lies between. No stretch is skimmed twice.
 */
final class DdlLookahead {
    private final BinlogConnections upstream;
    private final StatementDecoder text;
    private final Predicate<TableId> wanted;
    private final Map<TableId, BinlogPoint> lastAltered = new HashMap<>();
    private final Map<String, BinlogPoint> lastDropped = new HashMap<>();
    private BinlogPoint skimmedTo = BinlogPoint.NONE;

    DdlLookahead(BinlogConnections upstream, StatementDecoder text, Predicate<TableId> wanted) {
        this.upstream = upstream;
        this.text = text;
        this.wanted = wanted;
    }

    /** The end of the last DDL seen so far that may have changed the table's layout. */
    BinlogPoint lastDdl(TableId table) {
        TableId folded = upstream.server().fold(table);
        return Collections.max(List.of(
                lastAltered.getOrDefault(folded, BinlogPoint.NONE),
                lastDropped.getOrDefault(folded.db(), BinlogPoint.NONE)));
    }

    void skim(BinlogPosition stream, BinlogPoint end) throws IOException, SQLException {
        BinlogPosition from = skimmedTo.isAfter(stream.point()) ? BinlogPosition.at(skimmedTo) : stream;
        if (!end.isAfter(from.point())) {
            return;
        }
        try (PacketChannel wire = upstream.openWire();
                BinlogDump dump = BinlogDump.toTheEnd(wire, from)) {
            while (end.isAfter(dump.end())) {
                BinlogEvent event = dump.next();
                if (event == null) {
                    upstream.logEnd(); // Fails if the dump ended because the server is going down.
                    break;
                } else if (event.type() == EventType.QUERY) {
                    QueryEvent query = QueryEvent.of(event);
                    note(StatementParser.read(text.of(query), query.db(), query.sqlMode()), dump.end());
                }
            }
        }
        skimmedTo = end;
    }

    private void note(LoggedStatement statement, BinlogPoint point) {
        if (statement instanceof LoggedStatement.Ddl ddl && ddl.effect() != DdlEffect.NONE) {
            ddl.tables().stream()
                    .map(upstream.server()::fold)
                    .filter(wanted)
                    .forEach(table -> lastAltered.put(table, point));
        } else if (statement instanceof LoggedStatement.DropDatabase drop) {
            lastDropped.put(upstream.server().fold(drop.name()), point);
        }
    }
}
