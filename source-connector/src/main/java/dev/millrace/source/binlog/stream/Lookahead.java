package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.Dump;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.binlog.protocol.Query;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.Wire;
import dev.millrace.source.mysql.sql.Effect;
import dev.millrace.source.mysql.sql.Statement;
import dev.millrace.source.mysql.sql.Statements;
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
final class Lookahead {
    private final Upstream upstream;
    private final StatementText text;
    private final Predicate<TableId> wanted;
    private final Map<TableId, LogPoint> lastAltered = new HashMap<>();
    private final Map<String, LogPoint> lastDropped = new HashMap<>();
    private LogPoint skimmedTo = LogPoint.NONE;

    Lookahead(Upstream upstream, StatementText text, Predicate<TableId> wanted) {
        this.upstream = upstream;
        this.text = text;
        this.wanted = wanted;
    }

    /** The end of the last DDL seen so far that may have changed the table's layout. */
    LogPoint lastDdl(TableId table) {
        TableId folded = upstream.server().fold(table);
        return Collections.max(List.of(
                lastAltered.getOrDefault(folded, LogPoint.NONE), lastDropped.getOrDefault(folded.db(), LogPoint.NONE)));
    }

    void skim(Position stream, LogPoint end) throws IOException, SQLException {
        Position from = skimmedTo.isAfter(stream.point()) ? Position.at(skimmedTo) : stream;
        if (!end.isAfter(from.point())) {
            return;
        }
        try (Wire wire = upstream.openWire();
                Dump dump = Dump.toTheEnd(wire, from)) {
            while (end.isAfter(dump.end())) {
                Event event = dump.next();
                if (event == null) {
                    upstream.logEnd(); // Fails if the dump ended because the server is going down.
                    break;
                } else if (event.type() == EventType.QUERY) {
                    Query query = Query.of(event);
                    note(Statements.read(text.of(query), query.db(), query.sqlMode()), dump.end());
                }
            }
        }
        skimmedTo = end;
    }

    private void note(Statement statement, LogPoint point) {
        if (statement instanceof Statement.Ddl ddl && ddl.effect() != Effect.NONE) {
            ddl.tables().stream()
                    .map(upstream.server()::fold)
                    .filter(wanted)
                    .forEach(table -> lastAltered.put(table, point));
        } else if (statement instanceof Statement.DropDatabase drop) {
            lastDropped.put(upstream.server().fold(drop.name()), point);
        }
    }
}
