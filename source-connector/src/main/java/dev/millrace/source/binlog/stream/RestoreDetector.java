package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.WriteActivity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds tables that were created without a logged statement, as by a dump with {@code sql_log_bin = 0}, and asks for
 * passes until their rows have arrived.
 *
 * <p>The sign is a creation time that the binlog does not explain. ALTER and OPTIMIZE change that time too, so it is
 * recorded again after each logged statement. Such a statement hides a restore just before it, as when migrations follow
 * a dump. So the tables that were altered around the time of another table's restore get a pass too.
 */
final class RestoreDetector {
    /** This value is stored in place of a creation time while a table is watched, so that a restart finds it again. */
    private static final long UNEXPLAINED = -1;

    /** How long a restored table is watched after the last sign of a write that was not logged. */
    static final long WATCH_MILLIS = 600_000;

    private static final long SECOND_DOUBTFUL_PASS_MILLIS = 20_000;

    private final Map<TableId, Long> creationTimes;
    private final Consumer<BinlogItem> out;
    private final LongSupplier millis;
    private final Map<TableId, Restore> restores = new HashMap<>();
    /** The tables whose time a logged statement has replaced since the last sample that left no suspect. */
    private final Set<TableId> altered = new HashSet<>();
    /** The unexplained times of the last sample. Some servers change a table a moment before they log why. */
    private Map<TableId, Long> suspected = new HashMap<>();

    RestoreDetector(Map<TableId, Long> creationTimes, Consumer<BinlogItem> out, LongSupplier millis) {
        this.creationTimes = creationTimes;
        this.out = out;
        this.millis = millis;
    }

    /**
     * Records the times of tables that are new to us, and of all tables on another server. A new table that is younger
     * than every known one may be in the middle of its restore, so it is watched.
     */
    void open(Map<TableId, Long> created, boolean continuous) {
        long youngest = creationTimes.isEmpty() ? Long.MAX_VALUE : Collections.max(creationTimes.values());
        created.forEach((table, time) -> {
            Long stored = creationTimes.get(table);
            if (stored == null && time > youngest) {
                restores.put(table, new Restore(time, null));
            }
            if (stored == null || (!continuous && stored != UNEXPLAINED)) {
                store(table, time);
            }
        });
    }

    /**
     * A logged statement has named this table.
     *
     * @param created the table's creation time now, or null if there is no such table
     * @param endSeconds when the statement ended by the server's clock, or 0 if it removed the table
     */
    void afterStatement(TableId table, @Nullable Long created, long endSeconds) {
        suspected.remove(table);
        Restore restore = restores.remove(table);
        if (created == null) {
            store(table, null);
        } else if (created > endSeconds + 1) {
            store(table, UNEXPLAINED); // A later statement in the binlog may yet explain it.
        } else if (restore != null && restore.certain) {
            restore.created = created;
            restores.put(table, restore);
        } else {
            if (creationTimes.containsKey(table)) {
                altered.add(table);
            }
            store(table, created);
        }
    }

    /** Notes a logged change to the table's rows. This runs for every statement, so it must stay cheap. */
    void afterLoggedChange(TableId table) {
        Restore restore = restores.isEmpty() ? null : restores.get(table);
        if (restore != null) {
            restore.samplesWithLoggedChanges = 2; // The catalog may show the change only in the sample after the next.
        }
    }

    /** Returns the tables whose write activity the next sample must include. */
    Set<TableId> watched() {
        Set<TableId> tables = new HashSet<>(restores.keySet());
        tables.addAll(suspected.keySet());
        return tables;
    }

    boolean hasSuspects() {
        return !suspected.isEmpty();
    }

    /** Records the current write activity of the tables that {@link #open} began to watch. */
    void beginWatching(Map<TableId, WriteActivity> activity) {
        restores.forEach((table, restore) -> restore.activity = activity.get(table));
    }

    /**
     * Compares a sample of the catalog with the known times, once the stream has passed all that was logged before it.
     *
     * @param isKnown matches tables whose time must be kept though they are not listed, because they may come back
     * @return the tables that were created without a logged statement
     */
    List<TableId> compare(
            Map<TableId, Long> created, Map<TableId, WriteActivity> activity, Predicate<TableId> isKnown) {
        List<TableId> recreated = new ArrayList<>();
        Map<TableId, Long> unexplained = new HashMap<>();
        created.forEach((table, time) -> {
            Restore restore = restores.get(table);
            WriteActivity now = activity.get(table);
            if (restore != null && restore.created == time) {
                if (now != null) {
                    follow(table, restore, now);
                }
            } else if (!time.equals(creationTimes.get(table))) {
                if (time.equals(suspected.get(table))) {
                    Restore found = new Restore(time, now);
                    restores.put(table, found);
                    readUnloggedRows(table, found);
                    recreated.add(table);
                } else {
                    unexplained.put(table, time);
                }
            }
        });
        suspected = unexplained;
        if (!recreated.isEmpty()) {
            altered.stream()
                    .filter(table -> created.containsKey(table) && !recreated.contains(table))
                    .forEach(table -> out.accept(new BinlogItem.StaleTable(table, RereadReason.UNLOGGED_RESTORE)));
        }
        if (!recreated.isEmpty() || suspected.isEmpty()) {
            altered.clear();
        }
        restores.keySet().retainAll(created.keySet());
        for (TableId table : List.copyOf(creationTimes.keySet())) {
            if (!created.containsKey(table) && !isKnown.test(table)) {
                store(table, null);
            }
        }
        return recreated;
    }

    /**
     * Asks for a pass if the table was written without logging. While it also has logged writes the two kinds cannot be
     * told apart, so it then gets at most three more passes.
     */
    private void follow(TableId table, Restore restore, WriteActivity now) {
        WriteActivity before = restore.activity;
        boolean written = before == null || before.mayPrecedeCommitIn(now);
        boolean logged = restore.samplesWithLoggedChanges > 0;
        restore.samplesWithLoggedChanges = Math.max(0, restore.samplesWithLoggedChanges - 1);
        restore.activity = now;
        if (written && !logged) {
            readUnloggedRows(table, restore);
            return;
        }
        long time = millis.getAsLong();
        if (!logged && before != null && before.estimatedRows() != now.estimatedRows()) {
            restore.endsAt = time + WATCH_MILLIS;
        }
        restore.passPending |= written && restore.certain;
        if (restore.passPending && time >= Math.min(restore.doubtfulPassAt, restore.endsAt)) {
            out.accept(new BinlogItem.StaleTable(table, RereadReason.UNLOGGED_RESTORE));
            restore.passPending = false;
            restore.doubtfulPassAt =
                    restore.doubtfulPassAt == Long.MIN_VALUE ? time + SECOND_DOUBTFUL_PASS_MILLIS : Long.MAX_VALUE;
        }
        if (time >= restore.endsAt) {
            restores.remove(table);
            store(table, restore.created);
        }
    }

    private void readUnloggedRows(TableId table, Restore restore) {
        restore.certain = true;
        restore.passPending = false;
        restore.doubtfulPassAt = Long.MIN_VALUE;
        restore.endsAt = millis.getAsLong() + WATCH_MILLIS;
        store(table, UNEXPLAINED);
        out.accept(new BinlogItem.StaleTable(table, RereadReason.UNLOGGED_RESTORE));
    }

    private void store(TableId table, @Nullable Long time) {
        Long old = time == null ? creationTimes.remove(table) : creationTimes.put(table, time);
        if (time == null ? old != null : !time.equals(old)) {
            out.accept(new BinlogItem.CreationTime(table, time));
        }
    }

    /** A table whose rows may still be arriving without being logged. */
    private final class Restore {
        long created;

        @Nullable
        WriteActivity activity;

        /** This is false for a table that may only have been added to the include list. */
        boolean certain;

        boolean passPending;
        int samplesWithLoggedChanges;
        long doubtfulPassAt = Long.MIN_VALUE;
        long endsAt = millis.getAsLong() + WATCH_MILLIS;

        Restore(long created, @Nullable WriteActivity activity) {
            this.created = created;
            this.activity = activity;
        }
    }
}
