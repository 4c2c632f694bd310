package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ColumnClause;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.sql.LoggedStatement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a look ahead in the binlog has found. Each point is the end of a statement. */
final class DdlAhead {
    private static final Pattern ABOUT_PATHS = Pattern.compile("(?i)\\b(trigger|view|foreign|constraint)\\b");

    private final ServerInfo server;
    private final Predicate<TableId> follows;
    private final Map<TableId, BinlogPoint> lastAltered = new HashMap<>();
    private final Map<TableId, BinlogPoint> lastRewritten = new HashMap<>();
    private final Map<String, BinlogPoint> lastDropped = new HashMap<>();
    private final Map<TableId, NavigableMap<BinlogPoint, List<ColumnClause>>> clauses = new HashMap<>();
    private BinlogPoint lastLostPath = BinlogPoint.NONE;

    DdlAhead(ServerInfo server, Predicate<TableId> follows) {
        this.server = server;
        this.follows = follows;
    }

    /** Takes the statements in their order. */
    void note(LoggedStatement statement, String sql, BinlogPoint point) {
        if (statement instanceof LoggedStatement.Ddl ddl && ddl.effect() != DdlEffect.NONE) {
            ddl.tables().stream().map(server::fold).filter(follows).forEach(table -> note(table, ddl, point));
        } else if (statement instanceof LoggedStatement.DropDatabase drop) {
            lastDropped.put(server.fold(drop.name()), point);
        }
        if (mayRemovePath(statement, sql)) {
            lastLostPath = point;
        }
    }

    /** Returns the last DDL that may change the table's schema. */
    BinlogPoint last(TableId table) {
        return lastIn(lastAltered, table);
    }

    /** Returns empty if some DDL after this point may do more than its clauses say. Earlier clauses are forgotten. */
    Optional<List<ColumnClause>> clausesAfter(TableId table, BinlogPoint here) {
        NavigableMap<BinlogPoint, List<ColumnClause>> found = clauses.getOrDefault(server.fold(table), new TreeMap<>());
        found.headMap(here, true).clear();
        return lastIn(lastRewritten, table).isAfter(here)
                ? Optional.empty()
                : Optional.of(found.values().stream().flatMap(List::stream).toList());
    }

    /** Returns the last statement that may have removed a way by which a write to one table reaches another. */
    BinlogPoint lastLostPath() {
        return lastLostPath;
    }

    private void note(TableId table, LoggedStatement.Ddl ddl, BinlogPoint point) {
        lastAltered.put(table, point);
        if (ddl.effect() == DdlEffect.ANY) {
            lastRewritten.put(table, point);
            clauses.remove(table);
        } else if (!ddl.columns().isEmpty()) {
            clauses.computeIfAbsent(table, unused -> new TreeMap<>()).put(point, ddl.columns());
        }
    }

    private BinlogPoint lastIn(Map<TableId, BinlogPoint> points, TableId table) {
        TableId folded = server.fold(table);
        return Collections.max(List.of(
                points.getOrDefault(folded, BinlogPoint.NONE),
                lastDropped.getOrDefault(folded.db(), BinlogPoint.NONE)));
    }

    private static boolean mayRemovePath(LoggedStatement statement, String sql) {
        if (statement instanceof LoggedStatement.Ddl ddl) {
            return ddl.effect() == DdlEffect.ANY || ABOUT_PATHS.matcher(sql).find();
        }
        return statement instanceof LoggedStatement.DropDatabase
                || (statement instanceof LoggedStatement.Other
                        && ABOUT_PATHS.matcher(sql).find());
    }
}
