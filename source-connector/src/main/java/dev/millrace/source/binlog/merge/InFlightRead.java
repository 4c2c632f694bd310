package dev.millrace.source.binlog.merge;

import dev.millrace.core.Op;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.TaskMessage.KeysExtent;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.RowImage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A read that has not been answered yet. If the binlog changes a row meanwhile, the selected copy is dropped. */
final class InFlightRead {
    private static final int MAX_SUPERSEDED = 100_000;

    final TableState state;
    final ReadRequest read;
    /** A recheck reads keys that were sent once already, and sends them again only when they have settled. */
    final boolean recheck;

    private final Set<RowKey> superseded = new HashSet<>();
    private boolean discarded;

    InFlightRead(TableState state, ReadRequest read, boolean recheck) {
        this.state = state;
        this.read = read;
        this.recheck = recheck;
    }

    void supersede(List<KeyedChange> changes) {
        if (superseded.size() > MAX_SUPERSEDED) {
            discard();
        } else if (!discarded) {
            changes.forEach(change -> superseded.add(change.key()));
        }
    }

    void discard() {
        discarded = true;
        superseded.clear();
    }

    boolean isDiscarded() {
        return discarded;
    }

    /** Returns the changes to emit: a delete for each requested key that has no row, and then the rows. */
    List<KeyedChange> changes(Rows answer) {
        Set<RowKey> withheld = superseded;
        if (recheck) {
            withheld = new HashSet<>(superseded);
            withheld.addAll(answer.unsettled());
        }
        List<KeyedChange> changes = new ArrayList<>(answer.rows().size());
        if (answer.extent() instanceof KeysExtent keys) {
            Set<RowKey> passed = new HashSet<>(withheld);
            answer.rows().forEach(row -> passed.add(row.key()));
            keys.done().stream()
                    .filter(passed::add)
                    .forEach(key -> changes.add(new KeyedChange(Op.DELETE, key, null, null)));
        }
        for (RowImage row : answer.rows()) {
            RowKey key = Objects.requireNonNull(row.key());
            if (withheld.isEmpty() || !withheld.contains(key)) {
                changes.add(new KeyedChange(Op.READ, key, null, row.json()));
            }
        }
        return changes;
    }

    List<RowKey> unsettled(Rows answer) {
        return answer.unsettled().stream()
                .filter(key -> !superseded.contains(key))
                .toList();
    }
}
