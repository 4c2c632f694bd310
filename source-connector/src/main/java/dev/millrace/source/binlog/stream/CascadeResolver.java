package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.document.TableWatcher;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import dev.millrace.source.mysql.table.CapturedTable;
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
 * Replays one event's cascade table by table, and reports the captured rows that it reaches. It may report more rows
 * than the server changed, which only costs their re-read.
 */
final class CascadeResolver {
    private static final int MAX_ROWS = 100_000;
    private static final long MAX_BYTES = 8 << 20;

    private final CapturedTables tables;
    private final CascadeSnapshots snapshots;
    private final Consumer<BinlogItem> out;
    private final Deque<Step> steps = new ArrayDeque<>();
    private final Set<Visit> visited = new HashSet<>();
    private final Set<TableNode> givenUp = new HashSet<>();
    private int rowsLeft = MAX_ROWS;
    private long bytesLeft = MAX_BYTES;

    CascadeResolver(CapturedTables tables, CascadeSnapshots snapshots, Consumer<BinlogItem> out) {
        this.tables = tables;
        this.snapshots = snapshots;
        this.out = out;
    }

    void from(TableNode parent, List<CascadeRowChange> changes) {
        plan(parent, changes);
        while (!steps.isEmpty()) {
            Step step = steps.remove();
            if (givenUp.contains(step.edge.child) || !take(step)) {
                giveUp(step.edge, step.values != null && !step.values.hasNull());
            }
        }
    }

    /**
     * Asks for a pass over the edge's child table and every captured table below it.
     *
     * @param rewrites whether rows may have got new parents, which makes the snapshots useless
     */
    void giveUp(ForeignKeyEdge edge, boolean rewrites) {
        if (rewrites) {
            snapshots.forget();
        }
        for (TableNode table : ForeignKeyGraph.withDescendants(edge.child)) {
            if (givenUp.add(table) && tables.schemas.isKnown(table.id)) {
                out.accept(new BinlogItem.StaleTable(table.id, RereadReason.CASCADE));
            }
        }
    }

    private void plan(TableNode parent, List<CascadeRowChange> changes) {
        for (ForeignKeyEdge edge : parent.toChildren) {
            List<ColumnValues> deleted = new ArrayList<>();
            List<ColumnValues> nulled = new ArrayList<>();
            Set<Step> rewrites = new LinkedHashSet<>();
            for (CascadeRowChange change : changes) {
                ColumnValues old = referenced(edge, change.before());
                ColumnValues now = referenced(edge, change.after());
                Action action = now == null ? edge.key.onDelete() : edge.key.onUpdate();
                if (old == null || old.hasNull() || old.equals(now) || action == Action.NONE) {
                    continue;
                }
                if (!old.isComplete()) {
                    giveUp(edge, now != null);
                } else if (now != null && action == Action.CASCADE) {
                    rewrites.add(new Step(edge, List.of(old), now));
                } else if (visited.add(new Visit(edge, action, old))) {
                    (action == Action.CASCADE ? deleted : nulled).add(old);
                }
            }
            steps.addAll(rewrites);
            if (!deleted.isEmpty()) {
                steps.add(new Step(edge, deleted, null));
            }
            if (!nulled.isEmpty()) {
                steps.add(new Step(edge, nulled, ColumnValues.nulls(edge.inChild.size())));
            }
        }
    }

    /** Follows one step, and returns false if the child rows cannot be found out. */
    private boolean take(Step step) {
        TableNode table = step.edge.child;
        Set<RowKey> children =
                snapshots.children(step.edge, step.parents, rowsLeft, bytesLeft).orElse(null);
        if (children == null) {
            return false;
        }
        List<CascadeRowChange> changes = new ArrayList<>();
        for (RowKey row : children) {
            RowKey after = step.values == null
                    ? null
                    : ColumnValues.of(row).with(step.edge.inChild, step.values).pack();
            if (after != null) {
                snapshots.remember(table, after);
            }
            changes.add(new CascadeRowChange(row, after));
            rowsLeft--;
            bytesLeft -= row.json().length;
        }
        // A table without a certain schema gets a pass anyway.
        CapturedTable captured = tables.schemas.of(table.id);
        if (captured != null && !changes.isEmpty() && !report(table, captured, changes)) {
            return false;
        }
        plan(table, changes);
        return true;
    }

    private boolean report(TableNode table, CapturedTable captured, List<CascadeRowChange> changes) {
        try {
            out.accept(new BinlogItem.StaleKeys(table.id, keys(table, captured, changes), RereadReason.CASCADE));
            for (TableWatcher watcher : tables.documents.watchers(table.id)) {
                out.accept(watcher.stale(keys(table, watcher.view(), changes), RereadReason.CASCADE));
            }
            return true;
        } catch (DataException e) {
            return false; // A part of a key is unknown, or its type has been changed since.
        }
    }

    private static Set<RowKey> keys(TableNode table, CapturedTable view, List<CascadeRowChange> changes) {
        List<Integer> positions = table.positions(view.keyColumns());
        if (positions.contains(-1)) {
            throw new DataException("The key of " + table.id + " is not followed.");
        }
        Set<RowKey> keys = new HashSet<>();
        for (CascadeRowChange change : changes) {
            for (RowKey row : new RowKey[] {change.before(), change.after()}) {
                if (row != null) {
                    keys.add(ColumnValues.of(row).pick(positions).asKeyOf(view));
                }
            }
        }
        return keys;
    }

    private static @Nullable ColumnValues referenced(ForeignKeyEdge edge, @Nullable RowKey parent) {
        return parent == null ? null : ColumnValues.of(parent).pick(edge.inParent);
    }

    /** The children of these parents get {@code values} for their foreign key, or are deleted if that is null. */
    private record Step(
            ForeignKeyEdge edge,
            List<ColumnValues> parents,
            @Nullable ColumnValues values) {}

    private record Visit(ForeignKeyEdge edge, Action action, ColumnValues parent) {}
}
