package dev.millrace.source.binlog.cascade;

import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.document.Watch;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import dev.millrace.source.mysql.table.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Plays one event's cascade through again, table by table, and names the captured rows that it meets. It may meet
 * more than the server did, which costs only their reading.
 */
final class Descent {
    private static final int MAX_ROWS = 100_000;
    private static final long MAX_BYTES = 8 << 20;

    private final Host host;
    private final Past past;
    private final Consumer<LogItem> out;
    private final Deque<Step> steps = new ArrayDeque<>();
    private final Set<Visit> visited = new HashSet<>();
    private final Set<Node> givenUp = new HashSet<>();
    private int rowsLeft = MAX_ROWS;
    private long bytesLeft = MAX_BYTES;

    Descent(Host host, Past past, Consumer<LogItem> out) {
        this.host = host;
        this.past = past;
        this.out = out;
    }

    void from(Node parent, List<RowChange> changes) {
        plan(parent, changes);
        while (!steps.isEmpty()) {
            Step step = steps.remove();
            if (givenUp.contains(step.link.child) || !take(step)) {
                giveUp(step.link, step.values != null && !step.values.hasNull());
            }
        }
    }

    /**
     * The last resort: a pass for each captured table from the link's child down.
     *
     * @param rewrites whether rows may have been given new parents, which are now not remembered
     */
    void giveUp(Link link, boolean rewrites) {
        if (rewrites) {
            past.forget();
        }
        for (Node table : KeyGraph.withDescendants(link.child)) {
            if (givenUp.add(table) && host.isCaptured(table.id)) {
                out.accept(new LogItem.StaleTable(table.id, Reason.CASCADE));
            }
        }
    }

    private void plan(Node parent, List<RowChange> changes) {
        for (Link link : parent.toChildren) {
            List<Cells> deleted = new ArrayList<>();
            List<Cells> nulled = new ArrayList<>();
            Set<Step> rewrites = new LinkedHashSet<>();
            for (RowChange change : changes) {
                Cells old = referenced(link, change.before());
                Cells now = referenced(link, change.after());
                Action action = now == null ? link.key.onDelete() : link.key.onUpdate();
                if (old == null || old.hasNull() || old.equals(now) || action == Action.NONE) {
                    continue;
                }
                if (!old.isComplete()) {
                    giveUp(link, now != null);
                } else if (now != null && action == Action.CASCADE) {
                    rewrites.add(new Step(link, List.of(old), now));
                } else if (visited.add(new Visit(link, action, old))) {
                    (action == Action.CASCADE ? deleted : nulled).add(old);
                }
            }
            steps.addAll(rewrites);
            if (!deleted.isEmpty()) {
                steps.add(new Step(link, deleted, null));
            }
            if (!nulled.isEmpty()) {
                steps.add(new Step(link, nulled, Cells.nulls(link.inChild.size())));
            }
        }
    }

    /** False if the children cannot be told. */
    private boolean take(Step step) {
        Node table = step.link.child;
        Set<Key> children =
                past.children(step.link, step.parents, rowsLeft, bytesLeft).orElse(null);
        if (children == null) {
            return false;
        }
        List<RowChange> changes = new ArrayList<>();
        for (Key row : children) {
            Key after = step.values == null
                    ? null
                    : Cells.of(row).with(step.link.inChild, step.values).pack();
            if (after != null) {
                past.remember(table, after);
            }
            changes.add(new RowChange(row, after));
            rowsLeft--;
            bytesLeft -= row.json().length;
        }
        // Without a certain layout, a pass is to come anyway.
        Table captured = host.layout(table.id);
        if (captured != null && !changes.isEmpty() && !report(table, captured, changes)) {
            return false;
        }
        plan(table, changes);
        return true;
    }

    private boolean report(Node table, Table captured, List<RowChange> changes) {
        try {
            out.accept(new LogItem.StaleKeys(table.id, keys(table, captured, changes), Reason.CASCADE));
            for (Watch watch : host.joins().watches(table.id)) {
                out.accept(watch.stale(keys(table, watch.view(), changes), Reason.CASCADE));
            }
            return true;
        } catch (DataException e) {
            return false; // A part of a key is unknown, or its type has been changed since.
        }
    }

    private static Set<Key> keys(Node table, Table view, List<RowChange> changes) {
        List<Integer> positions = table.positions(view.keyColumns());
        if (positions.contains(-1)) {
            throw new DataException("The key of " + table.id + " is not followed.");
        }
        Set<Key> keys = new HashSet<>();
        for (RowChange change : changes) {
            for (Key row : new Key[] {change.before(), change.after()}) {
                if (row != null) {
                    keys.add(Cells.of(row).pick(positions).asKeyOf(view));
                }
            }
        }
        return keys;
    }

    private static @Nullable Cells referenced(Link link, @Nullable Key parent) {
        return parent == null ? null : Cells.of(parent).pick(link.inParent);
    }

    /** The children of these parents get {@code values} for their foreign key, or are deleted if that is null. */
    private record Step(
            Link link, List<Cells> parents, @Nullable Cells values) {}

    private record Visit(Link link, Action action, Cells parent) {}
}
