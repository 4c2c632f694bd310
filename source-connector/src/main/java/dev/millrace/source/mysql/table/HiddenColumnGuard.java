package dev.millrace.source.mysql.table;

import dev.millrace.core.FieldSnapshot;
import dev.millrace.core.UnmatchedName;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.transforms.HidingTransforms.RowSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a table whose hidden column may be about to be published under another name. It remembers each table's columns
 * as they were last accepted, and the task keeps that in its offset. It accepts every table until a task starts it, so
 * that validation and the commands see the tables as they are. All threads of a task share one.
 */
public final class HiddenColumnGuard {
    private static final Logger LOG = LoggerFactory.getLogger(HiddenColumnGuard.class);

    private final HiddenColumnSettings settings;

    /** A table that hides nothing has an empty snapshot. A dropped table keeps its own, since a swap brings it back. */
    private final Map<String, FieldSnapshot> accepted = new HashMap<>();

    private final Map<String, FieldSnapshot> atStart = new HashMap<>();
    private final Map<String, UnmatchedName> leakingAtStart = new HashMap<>();
    private final Set<TableId> stopped = new HashSet<>();
    private Predicate<TableId> isSent = table -> false;
    private Predicate<String> isNew = table -> false;
    private @Nullable String stored;

    HiddenColumnGuard(HiddenColumnSettings settings) {
        this.settings = settings;
    }

    /** Whether the settings hide any column. */
    public boolean isNeeded() {
        return !settings.excluded().isEmpty() || settings.transforms().hidesAny();
    }

    /**
     * Notes the tables that exist as the task starts. The settings may never have been validated against them, as after
     * an upgrade. So a table that was not accepted before is stopped if a misspelt name fails to hide its column.
     */
    synchronized void survey(Collection<CapturedTable> tables, List<UnmatchedName> unmatched) {
        tables.forEach(table -> atStart.put(table.id().toString(), snapshotOf(table.schema())));
        isNew = table -> !atStart.containsKey(table);
        for (UnmatchedName name : unmatched) {
            LOG.warn("{}: {}", name.setting(), name.message());
            name.leakingTables().forEach(table -> leakingAtStart.put(table, name));
        }
    }

    /** Begins to guard the tables that are sent. {@code storedTables} is an earlier run's {@link #stored()}, or "". */
    public synchronized void start(Predicate<TableId> isSent, String storedTables) {
        if (isNeeded()) {
            this.isSent = isSent;
            if (!storedTables.isEmpty()) {
                accepted.putAll(StoredFieldSnapshots.read(storedTables));
                isNew = table -> true;
                forgetDroppedTables();
            }
        }
    }

    /** Restores an earlier run's {@link #stored(TableId)}, for a source that has an offset for each table. */
    public synchronized void restore(String storedTable) {
        if (isNeeded() && !storedTable.isEmpty()) {
            accepted.putAll(StoredFieldSnapshots.read(storedTable));
        }
    }

    /** Returns all that the guard remembers, or "". It is the same object until something changes. */
    public synchronized String stored() {
        if (stored == null) {
            stored = accepted.isEmpty() ? "" : StoredFieldSnapshots.write(accepted);
        }
        return stored;
    }

    public synchronized String stored(TableId table) {
        FieldSnapshot snapshot = accepted.get(table.toString());
        return snapshot == null ? "" : StoredFieldSnapshots.write(Map.of(table.toString(), snapshot));
    }

    /**
     * Returns why a joined document must not be sent, or null. While it lacks a table it is not remembered, because
     * that table may return with other names.
     */
    public synchronized @Nullable String review(Relation document, boolean hasAllTables) {
        if (!isSent.test(document.id())) {
            return null;
        }
        Schema row = document.topicSchema().rowType().schema();
        String name = new RowSchema(document.topicSchema().origin(), row).table();
        FieldSnapshot now = FieldSnapshot.of(row, settings.transforms().hiddenFields(name, row)::contains);
        String problem = problemOf(name, accepted.get(document.id().toString()), now);
        if (problem == null && hasAllTables) {
            accept(document.id().toString(), now);
        }
        return problem;
    }

    /** Whether the guard refused this table when it was last described. */
    public synchronized boolean hasStopped(TableId table) {
        return stopped.contains(table);
    }

    /** Returns why the table must not be sent, or null. */
    synchronized @Nullable String review(TableSchema schema) {
        if (schema.columns().isEmpty() || !isSent.test(schema.id())) {
            return null;
        }
        String name = schema.id().toString();
        FieldSnapshot now = snapshotOf(schema);
        String problem = problemOf(name, accepted.get(name), now);
        if (problem == null && !accepted.containsKey(name) && isNew.test(name)) {
            problem = problemOfCopy(name, now);
        }
        if (problem == null) {
            accept(name, now);
            stopped.remove(schema.id());
        } else {
            stopped.add(schema.id());
        }
        return problem;
    }

    private @Nullable String problemOf(String table, @Nullable FieldSnapshot earlier, FieldSnapshot now) {
        if (earlier == null) {
            UnmatchedName typo = leakingAtStart.get(table);
            return typo == null ? null : table + " is not sent, because in " + typo.setting() + ", " + typo.message();
        }
        return now.renamesSince(earlier).stream()
                .filter(rename -> !isReviewed(table, rename.visible()))
                .findFirst()
                .map(rename -> exposure(table, rename.visible(), table + '.' + rename.hidden()))
                .orElse(null);
    }

    /** A table that is renamed or copied escapes the patterns that name the original. */
    private @Nullable String problemOfCopy(String table, FieldSnapshot now) {
        for (Map<String, FieldSnapshot> originals : List.of(accepted, atStart)) {
            for (Map.Entry<String, FieldSnapshot> original : originals.entrySet()) {
                for (String column : now.exposedCopiesOf(original.getValue())) {
                    if (!isReviewed(table, column)) {
                        return exposure(table, column, original.getKey() + '.' + column);
                    }
                }
            }
        }
        return null;
    }

    private boolean isReviewed(String table, String column) {
        return settings.reviewed().matches(table + '.' + column);
    }

    private static String exposure(String table, String column, String hidden) {
        return "%s is not sent, because its column %s may be the hidden %s under a new name. If it is, hide it too, in %s or in the transform. If it is not, add %s.%s to %s."
                .formatted(table, column, hidden, ColumnSettings.EXCLUDE, table, column, HiddenColumnSettings.REVIEWED);
    }

    private void accept(String table, FieldSnapshot now) {
        FieldSnapshot kept = now.hidesAny() ? now : FieldSnapshot.EMPTY;
        if (!kept.equals(accepted.put(table, kept))) {
            stored = null;
        }
    }

    /** Tables that come and go daily must not fill the offset. One of each shape stays, so that copies are noticed. */
    private void forgetDroppedTables() {
        if (!atStart.isEmpty()) {
            Set<FieldSnapshot> kinds = new HashSet<>();
            accepted.entrySet()
                    .removeIf(table -> !atStart.containsKey(table.getKey())
                            && table.getKey().contains(".") // A joined document has no database.
                            && (!table.getValue().hidesAny() || !kinds.add(table.getValue())));
        }
    }

    /** A column that {@code column.include.list} leaves out is safe under any name, so it is not listed. */
    private FieldSnapshot snapshotOf(TableSchema schema) {
        String table = schema.id().toString();
        Set<String> byTransforms = settings.transforms().hiddenFields(table, schema.rowSchema());
        return new FieldSnapshot(schema.columns().stream()
                .filter(column -> column.included() || settings.excluded().matches(table + '.' + column.name()))
                .map(column -> new FieldSnapshot.Entry(
                        column.name(),
                        column.declaration().columnType(),
                        !column.included() || byTransforms.contains(column.field())))
                .toList());
    }
}
