package dev.millrace.source.binlog.merge;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds the state of every table, and builds its stored form only when something has changed. */
final class TableStates {
    /** Queued keys are stored while they take this much memory at most, which is some 2,000 short keys. */
    private static final long MAX_SAVED_KEY_BYTES = 200_000;

    private final Map<TableId, TableState> byId = new TreeMap<>();
    /** These states have changed since the last save, or have queued keys. */
    private final Set<TableState> dirty = new LinkedHashSet<>();

    private final ErrorTolerance tolerance;
    private final Map<TableId, Long> creationTimes;
    private boolean creationTimesChanged;
    private StoredTableStates saved;

    TableStates(StoredTableStates stored, ErrorTolerance tolerance) {
        this.tolerance = tolerance;
        saved = stored;
        creationTimes = new HashMap<>(stored.creationTimes());
        stored.byId().forEach((id, table) -> byId.put(id, new TableState(id, table, tolerance, this::markChanged)));
        dirty.addAll(byId.values());
    }

    TableState of(TableId id) {
        return byId.computeIfAbsent(
                id, unused -> new TableState(id, StoredTableState.NEW, tolerance, this::markChanged));
    }

    /** Finds a table's state, unless the table was dropped and so has nothing left to read. */
    Optional<TableState> existing(TableId id) {
        return Optional.ofNullable(byId.get(id)).filter(table -> !table.isGone());
    }

    Collection<TableState> all() {
        return List.copyOf(byId.values());
    }

    void setCreationTime(TableId id, @Nullable Long seconds) {
        creationTimes.compute(id, (unused, old) -> seconds);
        creationTimesChanged = true;
    }

    void markChanged(TableState table) {
        dirty.add(table);
    }

    /** Returns the stored form, which is the same object as last time if nothing differs. */
    StoredTableStates save() {
        Map<TableId, Optional<StoredTableState>> changed = new HashMap<>();
        long room = MAX_SAVED_KEY_BYTES;
        for (TableState table : dirty) {
            boolean keysFit = table.keyBytes() <= room;
            room -= keysFit ? table.keyBytes() : 0;
            StoredTableState stored = table.isGone() && table.sweepBelow() == 0 ? null : table.save(keysFit);
            if (!Objects.equals(stored, saved.get(table.id).orElse(null))) {
                changed.put(table.id, Optional.ofNullable(stored));
            }
            if (stored == null) {
                byId.remove(table.id, table);
            }
        }
        dirty.removeIf(table -> table.keyBytes() == 0);
        saved = changed.isEmpty() ? saved : saved.with(changed);
        if (creationTimesChanged) {
            saved = new StoredTableStates(saved.byId(), creationTimes);
            creationTimesChanged = false;
        }
        return saved;
    }
}
