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

/** Every table's backlog, and their saved form, which costs nothing while none changes. */
final class TableStates {
    /** Of memory; in the offset, that is some 2,000 short keys. */
    private static final long MAX_SAVED_KEY_BYTES = 200_000;

    private final Map<TableId, TableState> byId = new TreeMap<>();
    /** Changed since the last save, or holding keys. */
    private final Set<TableState> touched = new LinkedHashSet<>();

    private final ErrorTolerance tolerance;
    private final Map<TableId, Long> creationTimes;
    private boolean creationTimesChanged;
    private StoredTableStates saved;

    TableStates(StoredTableStates stored, ErrorTolerance tolerance) {
        this.tolerance = tolerance;
        saved = stored;
        creationTimes = new HashMap<>(stored.creationTimes());
        stored.byId().forEach((id, table) -> byId.put(id, new TableState(id, table, tolerance)));
        touched.addAll(byId.values());
    }

    TableState of(TableId table) {
        return byId.computeIfAbsent(table, id -> new TableState(id, StoredTableState.NEW, tolerance));
    }

    /** Empty for a table that has been dropped, which has nothing left to read. */
    Optional<TableState> existing(TableId table) {
        return Optional.ofNullable(byId.get(table)).filter(backlog -> !backlog.isGone());
    }

    Collection<TableState> all() {
        return List.copyOf(byId.values());
    }

    void setCreationTime(TableId table, @Nullable Long seconds) {
        creationTimes.compute(table, (id, old) -> seconds);
        creationTimesChanged = true;
    }

    TableState touch(TableState backlog) {
        touched.add(backlog);
        return backlog;
    }

    /** The same object as last time if nothing differs. */
    StoredTableStates save() {
        Map<TableId, StoredTableState> changed = null;
        long room = MAX_SAVED_KEY_BYTES;
        for (TableState backlog : touched) {
            boolean keysFit = backlog.keyBytes() <= room;
            room -= keysFit ? backlog.keyBytes() : 0;
            StoredTableState table = backlog.isOver() ? null : backlog.save(keysFit);
            if (!Objects.equals(table, saved.byId().get(backlog.id))) {
                changed = changed == null ? new HashMap<>(saved.byId()) : changed;
                changed.compute(backlog.id, (id, old) -> table);
            }
            if (table == null) {
                byId.remove(backlog.id, backlog);
            }
        }
        touched.removeIf(backlog -> backlog.keyBytes() == 0);
        if (changed != null || creationTimesChanged) {
            saved = new StoredTableStates(changed == null ? saved.byId() : changed, creationTimes);
            creationTimesChanged = false;
        }
        return saved;
    }
}
