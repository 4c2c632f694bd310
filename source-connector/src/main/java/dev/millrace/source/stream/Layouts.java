package dev.millrace.source.stream;

import dev.millrace.source.binlog.LogPoint;
import dev.millrace.source.change.LogItem;
import dev.millrace.source.change.Reason;
import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.Effect;
import dev.millrace.source.statement.Statement.Ddl;
import dev.millrace.source.table.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * The layout of each captured table where the stream stands. It comes from the catalog, and counts as certain only
 * if no DDL for the table lies between here and the log's end. Until then the table is in doubt: its events are
 * passed over, and a pass follows.
 */
final class Layouts {
    /** The fingerprint of a table in doubt. */
    static final long UNKNOWN = 0;
    /** Dumps and migrations often create a table first and give it its key a moment later. */
    private static final Duration TIME_TO_GET_A_KEY = Duration.ofMinutes(1);

    private final Survey survey;
    private final Consumer<LogItem> out;
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, Certain> certain = new HashMap<>();
    private final Map<TableId, LogPoint> doubtedUntil = new HashMap<>();
    private final Map<TableId, Unfit> unfit = new HashMap<>();

    /** {@code fingerprints} has every table that was announced, and is kept up to date for the next connection. */
    Layouts(Survey survey, Consumer<LogItem> out, Map<TableId, Long> fingerprints) {
        this.survey = survey;
        this.out = out;
        this.fingerprints = fingerprints;
    }

    /** Null unless the layout is certain. */
    @Nullable
    Table of(TableId table) {
        Certain layout = certain.get(table);
        return layout == null ? null : layout.table;
    }

    boolean isKnown(TableId table) {
        return fingerprints.containsKey(table);
    }

    Set<TableId> known() {
        return new TreeSet<>(fingerprints.keySet());
    }

    /** {@code takenHere} says that the fingerprints belong to this very position, so an equal one is proof. */
    void open(Collection<TableId> existing, LogPoint here, boolean takenHere) throws IOException, SQLException {
        Set<TableId> unproven = known();
        unproven.addAll(existing);
        Map<TableId, Table> fresh = survey.describe(unproven);
        for (Table table : fresh.values()) {
            if (takenHere && isUnchanged(table)) {
                define(table, null, LogPoint.NONE);
                unproven.remove(table.id());
            }
        }
        settle(unproven, fresh, here, (old, table) -> {
            if (isUnchanged(table)) {
                return null;
            }
            return isKnown(table.id()) ? Reason.DEFINITION_CHANGED : Reason.FIRST_LOAD;
        });
    }

    void afterDdl(Ddl ddl, LogPoint here) throws IOException, SQLException {
        if (ddl.effect() == Effect.NONE) {
            recheck(ddl.tables(), here); // An index that came or went may be the table's key.
            return;
        }
        review(ddl.tables(), here, (old, table) -> {
            boolean harmless = ddl.effect() == Effect.ADDS_NULL_COLUMNS
                    && old != null
                    && table.isWithNullColumns(old, ddl.addedColumns());
            return harmless ? null : Reason.DEFINITION_CHANGED;
        });
    }

    /** Looks for a change that the log did not announce. A certain layout stands if DDL ahead can explain it. */
    void recheck(Collection<TableId> tables, LogPoint here) throws IOException, SQLException {
        Map<TableId, Table> fresh = survey.describe(tables);
        List<TableId> changed = new ArrayList<>(tables);
        changed.removeIf(id -> fresh.get(id) != null && certain.containsKey(id) && isUnchanged(fresh.get(id)));
        if (!changed.isEmpty()) {
            survey.lookAhead();
            changed.removeIf(id -> certain.containsKey(id) && survey.lastDdl(id).isAfter(here));
            settle(changed, fresh, here, (old, table) -> Reason.DEFINITION_CHANGED);
        }
    }

    /** An event that begins at {@code start} does not fit the certain layout: DDL was kept out of the log. */
    void contradict(TableId id, LogPoint start) throws IOException, SQLException {
        Certain old = certain.get(id);
        Table now = survey.describe(List.of(id)).get(id);
        if (old != null && now != null && isUnchanged(now) && old.wasReadBefore(start)) {
            throw new ConnectException("The binlog's columns for " + id + " at " + start + " are not those in the"
                    + " catalog. Grant SELECT on the whole table, or leave it out with table.exclude.list.");
        }
        doubt(id, survey.lookAhead());
    }

    /** Between transactions: ends the doubts that the stream has got past. */
    void reach(LogPoint here) throws IOException, SQLException {
        if (doubtedUntil.isEmpty() && unfit.isEmpty()) {
            return;
        }
        List<TableId> due = new ArrayList<>(doubtedUntil.keySet());
        due.removeIf(id -> doubtedUntil.getOrDefault(id, here).isAfter(here));
        unfit.forEach((id, table) -> {
            if (table.isOverdue()) {
                due.add(id);
            }
        });
        review(due, here, (old, table) -> Reason.DEFINITION_CHANGED);
    }

    private void review(List<TableId> tables, LogPoint here, Verdict verdict) throws IOException, SQLException {
        List<TableId> worthAsking = new ArrayList<>(tables);
        worthAsking.removeIf(id -> doubtIfAlteredAhead(id, here));
        if (!worthAsking.isEmpty()) {
            settle(worthAsking, survey.describe(worthAsking), here, verdict);
        }
    }

    private void settle(Collection<TableId> tables, Map<TableId, Table> fresh, LogPoint here, Verdict verdict)
            throws IOException, SQLException {
        LogPoint end = tables.isEmpty() ? here : survey.lookAhead();
        for (TableId id : tables) {
            if (doubtIfAlteredAhead(id, here)) {
                continue;
            }
            Table table = fresh.get(id);
            if (table == null) {
                drop(id);
            } else if (table.problem() != null) {
                waitUntilFit(table);
            } else {
                define(table, verdict.on(of(id), table), end);
            }
        }
    }

    private boolean doubtIfAlteredAhead(TableId id, LogPoint here) {
        boolean altered = survey.lastDdl(id).isAfter(here);
        if (altered) {
            doubt(id, survey.lastDdl(id));
        }
        return altered;
    }

    private boolean isUnchanged(Table table) {
        return table.problem() == null && table.fingerprint() == fingerprints.getOrDefault(table.id(), UNKNOWN);
    }

    private void define(Table table, @Nullable Reason reason, LogPoint readAt) {
        forget(table.id());
        certain.put(table.id(), new Certain(table, readAt));
        fingerprints.put(table.id(), table.fingerprint());
        out.accept(new LogItem.Defined(table, reason));
    }

    private void doubt(TableId id, LogPoint until) {
        suspend(id);
        doubtedUntil.put(id, until);
    }

    private void waitUntilFit(Table table) {
        Unfit earlier = unfit.get(table.id());
        if (earlier != null && earlier.isOverdue()) {
            throw new ConnectException(table.problem());
        }
        suspend(table.id());
        unfit.put(table.id(), earlier == null ? new Unfit(System.nanoTime()) : earlier);
    }

    private void suspend(TableId id) {
        forget(id);
        fingerprints.put(id, UNKNOWN);
        out.accept(new LogItem.InDoubt(id));
    }

    private void drop(TableId id) throws SQLException {
        if (fingerprints.getOrDefault(id, UNKNOWN) != UNKNOWN) {
            survey.requireGone(id); // A lost grant must not empty the index.
        }
        forget(id);
        if (fingerprints.remove(id) != null) {
            out.accept(new LogItem.Dropped(id, survey.remainsOf(id).feed()));
        }
    }

    private void forget(TableId id) {
        certain.remove(id);
        doubtedUntil.remove(id);
        unfit.remove(id);
    }

    /** Why the rows of a table that now has this layout need reading, if they do. */
    private interface Verdict {
        @Nullable
        Reason on(@Nullable Table old, Table now);
    }

    /** {@code readAt} is the log's end when the catalog was read, or NONE if that was not asked. */
    private record Certain(Table table, LogPoint readAt) {
        boolean wasReadBefore(LogPoint point) {
            return !readAt.equals(LogPoint.NONE) && !readAt.isAfter(point);
        }
    }

    private record Unfit(long since) {
        boolean isOverdue() {
            return System.nanoTime() - since > TIME_TO_GET_A_KEY.toNanos();
        }
    }
}
