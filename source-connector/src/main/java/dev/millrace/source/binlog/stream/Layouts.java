package dev.millrace.source.binlog.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.Effect;
import dev.millrace.source.mysql.sql.Statement.Ddl;
import dev.millrace.source.mysql.table.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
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
 * passed over, and a pass follows. The same goes for a table that is left out because it cannot be read.
 */
final class Layouts {
    /** The fingerprint of a table in doubt. */
    static final long UNKNOWN = 0;

    private final Survey survey;
    private final Consumer<LogItem> out;
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, Certain> certain = new HashMap<>();
    private final Map<TableId, LogPoint> doubtedUntil = new HashMap<>();
    private final Set<TableId> unconfirmed;
    /** The tables that cannot be read for now, each with the server's last answer. */
    private final Map<TableId, TableAccess> leftOut = new HashMap<>();
    /** Tables that the last logged statement about them removed. */
    private final Set<TableId> removedInLog = new HashSet<>();
    /** Tables that were dropped or truncated while in doubt. If no pass can follow, their documents go anyway. */
    private final Set<TableId> emptiedInLog = new HashSet<>();

    /** It keeps {@code known} up to date for the next connection. */
    Layouts(Survey survey, Consumer<LogItem> out, KnownTables known) {
        this.survey = survey;
        this.out = out;
        fingerprints = known.fingerprints;
        unconfirmed = known.unconfirmed;
    }

    boolean isAnyDenied() {
        return leftOut.containsValue(TableAccess.DENIED);
    }

    /** Null unless the table is left out. */
    @Nullable
    TableAccess accessWhenLeftOut(TableId table) {
        return leftOut.get(table);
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
        Map<TableId, TableStatus> fresh = survey.inspect(unproven);
        for (TableStatus status : fresh.values()) {
            Table table = status.table();
            if (takenHere && table != null && isUnchanged(table)) {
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

    /** {@code removed} has those of the statement's tables that it drops or renames away. */
    void afterDdl(Ddl ddl, Collection<TableId> removed, LogPoint here) throws IOException, SQLException {
        for (TableId id : ddl.tables()) {
            unconfirmed.remove(id);
            removedInLog.remove(id);
            if (removed.contains(id) && isKnown(id)) {
                removedInLog.add(id);
                emptiedInLog.add(id);
            }
        }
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

    /** For a logged TRUNCATE of a table whose layout is not certain. */
    void afterTruncate(TableId id) {
        if (leftOut.containsKey(id)) {
            out.accept(new LogItem.Truncated(id));
        } else if (isKnown(id)) {
            emptiedInLog.add(id);
        }
    }

    /** Looks for a change that the log did not announce. A certain layout stands if DDL ahead can explain it. */
    void recheck(Collection<TableId> tables, LogPoint here) throws IOException, SQLException {
        Map<TableId, TableStatus> fresh = survey.inspect(tables);
        List<TableId> changed = new ArrayList<>(tables);
        changed.removeIf(id -> {
            Table table = requireNonNull(fresh.get(id)).table();
            return table != null && certain.containsKey(id) && isUnchanged(table);
        });
        if (!changed.isEmpty()) {
            survey.lookAhead();
            changed.removeIf(id -> certain.containsKey(id) && survey.lastDdl(id).isAfter(here));
            settle(changed, fresh, here, (old, table) -> Reason.DEFINITION_CHANGED);
        }
    }

    /** An event that begins at {@code start} does not fit the certain layout: DDL was kept out of the log. */
    void contradict(TableId id, LogPoint start) throws IOException, SQLException {
        Certain old = certain.get(id);
        Table now = requireNonNull(survey.inspect(List.of(id)).get(id)).table();
        if (old != null && now != null && isUnchanged(now) && old.wasReadBefore(start)) {
            throw new ConnectException("The binlog's columns for " + id + " at " + start + " are not those in the"
                    + " catalog. Grant SELECT on the whole table, or leave it out with table.exclude.list.");
        }
        doubt(id, survey.lookAhead());
    }

    /** Between transactions: ends the doubts that the stream has got past. */
    void reach(LogPoint here) throws IOException, SQLException {
        if (doubtedUntil.isEmpty()) {
            return;
        }
        List<TableId> due = new ArrayList<>(doubtedUntil.keySet());
        due.removeIf(id -> doubtedUntil.getOrDefault(id, here).isAfter(here));

        review(due, here, (old, table) -> Reason.DEFINITION_CHANGED);
    }

    private void review(List<TableId> tables, LogPoint here, Verdict verdict) throws IOException, SQLException {
        List<TableId> worthAsking = new ArrayList<>(tables);
        worthAsking.removeIf(id -> isKnown(id) && doubtIfAlteredAhead(id, here));
        if (!worthAsking.isEmpty()) {
            settle(worthAsking, survey.inspect(worthAsking), here, verdict);
        }
    }

    private void settle(Collection<TableId> tables, Map<TableId, TableStatus> fresh, LogPoint here, Verdict verdict)
            throws IOException, SQLException {
        LogPoint end = tables.isEmpty() ? here : survey.lookAhead();
        for (TableId id : tables) {
            TableStatus status = requireNonNull(fresh.get(id));
            TableProbe probe = status.probe();
            // The log also names tables that a wildcard matches and that the user was never meant to see.
            boolean neverSeen = !isKnown(id) && !probe.listed();
            if ((neverSeen && probe.access() == TableAccess.DENIED) || doubtIfAlteredAhead(id, here)) {
                continue;
            }
            Table table = status.table();
            if (table != null) {
                settle(table, probe, verdict, end);
            } else if (!neverSeen) {
                probe.unlessGone(removedInLog.contains(id), !unconfirmed.contains(id))
                        .ifPresentOrElse(trouble -> leaveOut(probe, trouble), () -> drop(id));
            }
        }
    }

    private void settle(Table table, TableProbe probe, Verdict verdict, LogPoint readAt) {
        String problem = table.problem();
        if (problem != null) {
            leaveOut(probe, new TableTrouble(TableTrouble.Kind.UNUSABLE, problem));
            return;
        }
        Reason reason = leftOut.containsKey(table.id()) ? Reason.LEFT_OUT : verdict.on(of(table.id()), table);
        if (reason != null && probe.access() == TableAccess.LOCKED) {
            leaveOut(probe, TableTrouble.locked(table.id().toString()));
        } else {
            define(table, reason, readAt);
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
        confirm(table.id());
        certain.put(table.id(), new Certain(table, readAt));
        fingerprints.put(table.id(), table.fingerprint());
        out.accept(new LogItem.Defined(table, reason));
    }

    private void doubt(TableId id, LogPoint until) {
        forget(id);
        fingerprints.put(id, UNKNOWN);
        doubtedUntil.put(id, until);
        out.accept(new LogItem.InDoubt(id));
    }

    private void leaveOut(TableProbe probe, TableTrouble trouble) {
        TableId id = probe.table();
        forget(id);
        fingerprints.put(id, UNKNOWN);
        // A table that answers but was not described is between two states, so it must be looked at again.
        boolean unexplained = probe.access() == TableAccess.READABLE && trouble.kind() != TableTrouble.Kind.UNUSABLE;
        leftOut.put(id, unexplained ? TableAccess.UNCLEAR : probe.access());
        out.accept(new LogItem.Troubled(id, trouble, survey.remainsOf(id).feed()));
        if (emptiedInLog.contains(id)) {
            out.accept(new LogItem.Truncated(id));
        }
        if (trouble.kind() != TableTrouble.Kind.MISSING) {
            confirm(id);
        }
    }

    private void drop(TableId id) {
        forget(id);
        confirm(id);
        if (fingerprints.remove(id) != null) {
            out.accept(new LogItem.Dropped(id, survey.remainsOf(id).feed()));
        }
    }

    /** What became of the table is settled, so nothing from before needs remembering. */
    private void confirm(TableId id) {
        unconfirmed.remove(id);
        removedInLog.remove(id);
        emptiedInLog.remove(id);
    }

    private void forget(TableId id) {
        certain.remove(id);
        doubtedUntil.remove(id);
        leftOut.remove(id);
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
}
