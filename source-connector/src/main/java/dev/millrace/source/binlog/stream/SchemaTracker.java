package dev.millrace.source.binlog.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.stream.SchemaLookup.InspectedTable;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.ColumnClause;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Migration;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the schema of each captured table at the stream's position.
 *
 * <p>A schema comes from the catalog, which describes the binlog's end. So it is <em>certain</em> only if no DDL for
 * the table lies between the stream and that end. Otherwise the table is <em>in doubt</em>: its events are skipped
 * until the stream has passed the DDL, and a pass follows. The same happens to a table that is left out because it
 * cannot be read. DDL that leaves every value as it is causes no doubt and no pass, as {@link Migration} explains.
 */
final class SchemaTracker {
    /** The fingerprint of a table in doubt. */
    private static final long UNKNOWN = 0;

    private final SchemaLookup lookup;
    private final Consumer<BinlogItem> out;
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, String> outlines;
    private final Map<TableId, CertainSchema> certain = new HashMap<>();
    private final Map<TableId, BinlogPoint> doubtedUntil = new HashMap<>();
    private final Set<TableId> unconfirmed;
    /** The tables that cannot be read for now, each with the server's last answer. */
    private final Map<TableId, TableAccess> leftOut = new HashMap<>();
    /** The last logged statement about each of these tables removed it. */
    private final Set<TableId> removedInLog = new HashSet<>();
    /** These tables were dropped or truncated while in doubt, so they are swept even if no pass can follow. */
    private final Set<TableId> emptiedInLog = new HashSet<>();

    /** The tracker keeps {@code known} up to date for the next connection. */
    SchemaTracker(SchemaLookup lookup, Consumer<BinlogItem> out, KnownTables known) {
        this.lookup = lookup;
        this.out = out;
        fingerprints = known.fingerprints;
        outlines = known.outlines;
        unconfirmed = known.unconfirmed;
    }

    boolean isAnyDenied() {
        return leftOut.containsValue(TableAccess.DENIED);
    }

    /** Returns the server's last answer for a table that is left out, and null for any other table. */
    @Nullable
    TableAccess accessWhenLeftOut(TableId table) {
        return leftOut.get(table);
    }

    /** Returns the table's schema, or null if that is not certain. */
    @Nullable
    CapturedTable of(TableId table) {
        CertainSchema schema = certain.get(table);
        return schema == null ? null : schema.table;
    }

    boolean isKnown(TableId table) {
        return fingerprints.containsKey(table);
    }

    Set<TableId> known() {
        return new TreeSet<>(fingerprints.keySet());
    }

    /** {@code takenHere} means that the fingerprints were taken at this position, so an equal one proves the schema. */
    void open(Collection<TableId> existing, BinlogPoint here, boolean takenHere) throws IOException, SQLException {
        Set<TableId> unproven = known();
        unproven.addAll(existing);
        Map<TableId, InspectedTable> fresh = lookup.inspect(unproven);
        for (InspectedTable status : fresh.values()) {
            CapturedTable table = status.table();
            if (takenHere && table != null && isUnchanged(table) && hasOutlineOf(table)) {
                define(table, null, BinlogPoint.NONE);
                unproven.remove(table.id());
            }
        }
        if (takenHere && unproven.stream().anyMatch(outlines::containsKey)) {
            BinlogPoint end = lookup.lookAhead();
            unproven.removeIf(id -> migrate(requireNonNull(fresh.get(id)), List.of(), here, end));
        }
        decide(unproven, fresh, here, table -> {
            if (isUnchanged(table)) {
                return null;
            }
            return isKnown(table.id()) ? RereadReason.DEFINITION_CHANGED : RereadReason.FIRST_LOAD;
        });
    }

    /** {@code removed} has those of the statement's tables that it drops or renames away. */
    void afterDdl(Ddl ddl, Collection<TableId> removed, BinlogPoint here) throws IOException, SQLException {
        for (TableId id : ddl.tables()) {
            unconfirmed.remove(id);
            removedInLog.remove(id);
            if (removed.contains(id) && isKnown(id)) {
                removedInLog.add(id);
                emptiedInLog.add(id);
            }
        }
        TableId first = ddl.tables().get(0);
        if (ddl.effect() == DdlEffect.NONE || isRedundant(ddl)) {
            recheck(ddl.tables(), here); // An index that came or went may be the table's key.
        } else if (ddl.effect() != DdlEffect.ALTERS_COLUMNS || !migrate(first, ddl.columns(), here)) {
            review(ddl.tables(), here);
        }
    }

    /** Whether this is a CREATE TABLE IF NOT EXISTS for a table that does exist. */
    boolean isRedundant(Ddl ddl) {
        return ddl.effect() == DdlEffect.CREATES_IF_ABSENT && certain.keySet().containsAll(ddl.tables());
    }

    /** Handles a logged TRUNCATE of a table whose schema is not certain. */
    void afterTruncate(TableId id) {
        if (leftOut.containsKey(id)) {
            out.accept(new BinlogItem.Truncated(id));
        } else if (isKnown(id)) {
            emptiedInLog.add(id);
        }
    }

    /** Looks for a change that the binlog did not announce. A certain schema stays if DDL ahead explains the change. */
    void recheck(Collection<TableId> tables, BinlogPoint here) throws IOException, SQLException {
        Map<TableId, InspectedTable> fresh = lookup.inspect(tables);
        List<TableId> changed = new ArrayList<>(tables);
        changed.removeIf(id -> {
            CapturedTable table = requireNonNull(fresh.get(id)).table();
            return table != null && certain.containsKey(id) && isUnchanged(table);
        });
        if (!changed.isEmpty()) {
            lookup.lookAhead();
            changed.removeIf(id -> certain.containsKey(id) && lookup.lastDdl(id).isAfter(here));
            decide(changed, fresh, here, table -> RereadReason.DEFINITION_CHANGED);
        }
    }

    /** Handles an event at {@code start} that does not fit the certain schema, as after DDL that was not logged. */
    void contradict(TableId id, BinlogPoint start) throws IOException, SQLException {
        CertainSchema old = certain.get(id);
        CapturedTable now = requireNonNull(lookup.inspect(List.of(id)).get(id)).table();
        if (old != null && now != null && isUnchanged(now) && old.wasReadBefore(start)) {
            throw new ConnectException("The binlog's columns for " + id + " at " + start + " are not those in the"
                    + " catalog. Grant SELECT on the whole table, or leave it out with table.exclude.list.");
        }
        doubt(id, lookup.lookAhead());
    }

    /** Ends the doubts whose DDL the stream has passed. Call it between transactions. */
    void reach(BinlogPoint here) throws IOException, SQLException {
        if (doubtedUntil.isEmpty()) {
            return;
        }
        List<TableId> due = new ArrayList<>(doubtedUntil.keySet());
        due.removeIf(id -> doubtedUntil.getOrDefault(id, here).isAfter(here));

        review(due, here);
    }

    private boolean migrate(TableId id, List<ColumnClause> passed, BinlogPoint here) throws IOException, SQLException {
        return certain.containsKey(id)
                && lookup.clausesAfter(id, here).isPresent()
                && migrate(requireNonNull(lookup.inspect(List.of(id)).get(id)), passed, here, lookup.lookAhead());
    }

    /** Defines the table without a pass and returns true, if its rows are as they were when its outline was made. */
    private boolean migrate(InspectedTable status, List<ColumnClause> passed, BinlogPoint here, BinlogPoint end) {
        CapturedTable table = status.table();
        // A lock may hide the statement from the catalog. Only an added column shows that it does not.
        boolean mayBeHidden = status.probe().access() == TableAccess.LOCKED
                && passed.stream().noneMatch(clause -> clause.action() == ColumnClause.Action.ADD);
        if (table == null || mayBeHidden) {
            return false;
        }
        String outline = outlines.getOrDefault(table.id(), "");
        Optional<CapturedTable> migrated = lookup.clausesAfter(table.id(), here)
                .flatMap(ahead -> Migration.keepingValues(table, outline, passed, ahead));
        migrated.ifPresent(now -> define(now, null, end));
        return migrated.isPresent();
    }

    private void review(List<TableId> tables, BinlogPoint here) throws IOException, SQLException {
        List<TableId> worthAsking = new ArrayList<>(tables);
        worthAsking.removeIf(id -> isKnown(id) && doubtIfAlteredAhead(id, here));
        if (!worthAsking.isEmpty()) {
            decide(worthAsking, lookup.inspect(worthAsking), here, table -> RereadReason.DEFINITION_CHANGED);
        }
    }

    private void decide(
            Collection<TableId> tables, Map<TableId, InspectedTable> fresh, BinlogPoint here, ReasonRule rule)
            throws IOException, SQLException {
        BinlogPoint end = tables.isEmpty() ? here : lookup.lookAhead();
        for (TableId id : tables) {
            InspectedTable status = requireNonNull(fresh.get(id));
            TableProbe probe = status.probe();
            // The binlog also names tables that a wildcard matches and that the user was never meant to see.
            boolean neverSeen = !isKnown(id) && !probe.listed();
            if ((neverSeen && probe.access() == TableAccess.DENIED) || doubtIfAlteredAhead(id, here)) {
                continue;
            }
            CapturedTable table = status.table();
            if (table != null) {
                decide(table, probe, rule, end);
            } else if (!neverSeen) {
                probe.unlessGone(removedInLog.contains(id), !unconfirmed.contains(id))
                        .ifPresentOrElse(trouble -> leaveOut(probe, trouble), () -> drop(id));
            }
        }
    }

    private void decide(CapturedTable table, TableProbe probe, ReasonRule rule, BinlogPoint readAt) {
        String problem = table.problem();
        if (problem != null) {
            leaveOut(probe, new TableTrouble(TableTrouble.Kind.UNUSABLE, problem));
            return;
        }
        RereadReason reason = leftOut.containsKey(table.id()) ? RereadReason.LEFT_OUT : rule.on(table);
        if (reason != null && probe.access() == TableAccess.LOCKED) {
            leaveOut(probe, TableTrouble.locked(table.id().toString()));
        } else {
            define(table, reason, readAt);
        }
    }

    private boolean doubtIfAlteredAhead(TableId id, BinlogPoint here) {
        boolean altered = lookup.lastDdl(id).isAfter(here);
        if (altered) {
            doubt(id, lookup.lastDdl(id));
        }
        return altered;
    }

    private boolean isUnchanged(CapturedTable table) {
        return table.problem() == null && table.isAsStored(fingerprints.getOrDefault(table.id(), UNKNOWN));
    }

    /** In the middle of a migration, the fingerprint is already that of its end. Older offsets have no outlines. */
    private boolean hasOutlineOf(CapturedTable table) {
        String stored = outlines.get(table.id());
        return stored == null || stored.equals(table.outline());
    }

    private void define(CapturedTable table, @Nullable RereadReason reason, BinlogPoint readAt) {
        forget(table.id());
        confirm(table.id());
        certain.put(table.id(), new CertainSchema(table, readAt));
        fingerprints.put(table.id(), table.fingerprint());
        outlines.put(table.id(), table.outline());
        out.accept(new BinlogItem.Defined(table, reason));
    }

    private void doubt(TableId id, BinlogPoint until) {
        forget(id);
        fingerprints.put(id, UNKNOWN);
        doubtedUntil.put(id, until);
        out.accept(new BinlogItem.InDoubt(id));
    }

    private void leaveOut(TableProbe probe, TableTrouble trouble) {
        TableId id = probe.table();
        forget(id);
        fingerprints.put(id, UNKNOWN);
        // A table that answers but was not described is between two states, so it must be looked at again.
        boolean unexplained = probe.access() == TableAccess.READABLE && trouble.kind() != TableTrouble.Kind.UNUSABLE;
        leftOut.put(id, unexplained ? TableAccess.UNCLEAR : probe.access());
        out.accept(new BinlogItem.Troubled(id, trouble, lookup.remainsOf(id).topicSchema()));
        if (emptiedInLog.contains(id)) {
            out.accept(new BinlogItem.Truncated(id));
        }
        if (trouble.kind() != TableTrouble.Kind.MISSING) {
            confirm(id);
        }
    }

    private void drop(TableId id) {
        forget(id);
        confirm(id);
        if (fingerprints.remove(id) != null) {
            out.accept(new BinlogItem.Dropped(id, lookup.remainsOf(id).topicSchema()));
        }
    }

    /** Drops the evidence about a table once it is known whether the table exists. */
    private void confirm(TableId id) {
        unconfirmed.remove(id);
        removedInLog.remove(id);
        emptiedInLog.remove(id);
    }

    private void forget(TableId id) {
        certain.remove(id);
        outlines.remove(id);
        doubtedUntil.remove(id);
        leftOut.remove(id);
    }

    /** Gives the reason to re-read a table that now has this schema, or null if its rows are unchanged. */
    private interface ReasonRule {
        @Nullable
        RereadReason on(CapturedTable now);
    }

    /** {@code readAt} is the binlog's end when the catalog was read, or NONE if that is unknown. */
    private record CertainSchema(CapturedTable table, BinlogPoint readAt) {
        boolean wasReadBefore(BinlogPoint point) {
            return !readAt.equals(BinlogPoint.NONE) && !readAt.isAfter(point);
        }
    }
}
