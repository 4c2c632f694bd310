package dev.millrace.source.cascade;

import dev.millrace.core.JsonBuffer;
import dev.millrace.source.binlog.Event;
import dev.millrace.source.binlog.EventType;
import dev.millrace.source.binlog.LogPoint;
import dev.millrace.source.cascade.RecentRows.Lane;
import dev.millrace.source.change.LogItem;
import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.ForeignKey.Action;
import dev.millrace.source.table.Key;
import dev.millrace.source.table.TableMap;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks for a re-read of the rows that foreign keys change, on servers that leave those changes out of the log. */
public final class Cascades implements AutoCloseable {
    private final Host host;
    private final boolean needed;
    private final KeyGraph graph;
    private final Past past;
    private final Descent descent;
    private final JsonBuffer buffer = new JsonBuffer();
    private final Map<TableId, LogPoint> rereadAt = new HashMap<>();
    private LogPoint readAt = LogPoint.NONE;

    public Cascades(Host host, Consumer<LogItem> out) {
        this.host = host;
        needed = !host.barrier().server().logsCascades();
        graph = new KeyGraph(host);
        past = new Past(host);
        descent = new Descent(host, graph, past, out);
    }

    public void open() throws SQLException, InterruptedException {
        if (needed) {
            graph.load();
            readAt = host.logEnd();
            keepUp();
        }
    }

    public void keepUp() throws InterruptedException {
        if (graph.isEmpty()) {
            past.close();
        } else {
            past.keepUp();
        }
    }

    public boolean involves(TableId table) {
        return graph.contains(table);
    }

    /** Rows changed that no rows event showed at this point of the log. */
    public void loseTrack() {
        past.forget();
    }

    /** {@code mayChangeKeys} is false for DDL that cannot have renamed, added or dropped a foreign key. */
    public void afterDdl(List<TableId> named, boolean mayChangeKeys, LogPoint end) throws SQLException {
        List<TableId> altered = named.stream()
                .filter(table -> host.isCaptured(table) || graph.contains(table))
                .toList();
        if (!needed || altered.isEmpty()) {
            return;
        }
        for (TableId table : altered) {
            // The keys were read after this DDL, so the events before it were judged by the wrong ones.
            if (mayChangeKeys && !end.isAfter(rereadAt.getOrDefault(table, readAt))) {
                descent.giveUpOn(table);
            }
        }
        graph.reload(altered);
        past.forget();
        LogPoint now = host.logEnd();
        altered.forEach(table -> rereadAt.put(table, now));
    }

    /** The rows of an XA transaction take effect elsewhere in the log, so no snapshot is known to precede them. */
    public void onRows(TableId table, TableMap map, Event event, boolean inXa) {
        EventKeys keys = new EventKeys(map, event, buffer);
        if (event.type() != EventType.DELETE_ROWS) {
            graph.into(table).forEach(link -> rememberChildren(link, keys));
        }
        if (event.type() != EventType.INSERT_ROWS && event.checkedForeignKeys()) {
            if (inXa) {
                past.forget();
            }
            graph.from(table).forEach(link -> followParents(link, keys, event.type() == EventType.DELETE_ROWS));
        }
    }

    private void rememberChildren(Link link, EventKeys keys) {
        List<EventKeys.Pair> parents = keys.under(link.childView);
        if (host.isCaptured(link.child())) {
            remember(Lane.keys(link), parents, keys.under(host.layout(link.child())));
        }
        for (Link onward : graph.from(link.child())) {
            remember(Lane.onward(link, onward), parents, keys.under(onward.parentView));
        }
    }

    private void remember(Lane lane, @Nullable List<EventKeys.Pair> parents, @Nullable List<EventKeys.Pair> values) {
        if (parents == null || values == null) {
            past.forget();
            return;
        }
        for (int row = 0; row < values.size(); row++) {
            Key value = values.get(row).after();
            if (value == null) {
                past.forget();
            } else {
                past.remember(lane, parents.get(row).after(), value);
            }
        }
    }

    private void followParents(Link link, EventKeys keys, boolean deleted) {
        Action action = deleted ? link.key.onDelete() : link.key.onUpdate();
        if (action == Action.NONE) {
            return;
        }
        List<EventKeys.Pair> rows = keys.under(link.parentView);
        if (rows == null || rows.stream().anyMatch(row -> row.before() == null)) {
            descent.giveUpOn(link.child());
            past.forget();
            return;
        }
        List<Key> parents = new ArrayList<>();
        for (EventKeys.Pair row : rows) {
            Key before = row.before();
            if (before != null && !before.equals(row.after())) {
                parents.add(before);
            }
        }
        descent.from(link, parents, deleted && action == Action.CASCADE);
        if (!deleted && action == Action.CASCADE) {
            for (EventKeys.Pair row : rows) {
                if (row.before() != null && !row.before().equals(row.after())) {
                    past.remember(Lane.formerParents(link), row.after(), row.before());
                }
            }
        }
    }

    @Override
    public void close() {
        past.close();
    }
}
