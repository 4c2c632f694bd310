package dev.millrace.source.binlog.merge;

import dev.millrace.core.Op;
import dev.millrace.source.binlog.change.Message.Keys;
import dev.millrace.source.binlog.change.Message.Rows;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.table.Image;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The read that is out, and the keys that the stream has emitted since: for those, its rows may be too old. */
final class Flight {
    private static final int MAX_OVERTAKEN = 100_000;

    final Backlog backlog;
    final Read read;
    /** Whether its keys have gone out once, and need only go again when they have settled. */
    final boolean recheck;

    private final Set<Key> overtaken = new HashSet<>();
    private boolean discarded;

    Flight(Backlog backlog, Read read, boolean recheck) {
        this.backlog = backlog;
        this.read = read;
        this.recheck = recheck;
    }

    void overtake(List<Change> changes) {
        if (overtaken.size() > MAX_OVERTAKEN) {
            discard();
        } else if (!discarded) {
            changes.forEach(change -> overtaken.add(change.key()));
        }
    }

    void discard() {
        discarded = true;
        overtaken.clear();
    }

    boolean isDiscarded() {
        return discarded;
    }

    /** What to emit: a delete for each key that was asked for and has no row, and the rows. */
    List<Change> changes(Rows answer) {
        Set<Key> withheld = overtaken;
        if (recheck) {
            withheld = new HashSet<>(overtaken);
            withheld.addAll(answer.unsettled());
        }
        List<Change> changes = new ArrayList<>(answer.rows().size());
        if (answer.extent() instanceof Keys keys) {
            Set<Key> passed = new HashSet<>(withheld);
            answer.rows().forEach(row -> passed.add(row.key()));
            keys.done().stream()
                    .filter(passed::add)
                    .forEach(key -> changes.add(new Change(Op.DELETE, key, null, null)));
        }
        for (Image row : answer.rows()) {
            Key key = Objects.requireNonNull(row.key());
            if (withheld.isEmpty() || !withheld.contains(key)) {
                changes.add(new Change(Op.READ, key, null, row.json()));
            }
        }
        return changes;
    }

    List<Key> unsettled(Rows answer) {
        return answer.unsettled().stream()
                .filter(key -> !overtaken.contains(key))
                .toList();
    }
}
