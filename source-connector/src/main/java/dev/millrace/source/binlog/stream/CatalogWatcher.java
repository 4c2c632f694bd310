package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.WriteActivity;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Samples the catalog every few seconds for what the binlog does not show: tables that are created or dropped without
 * logging, changed grants and views, and locks that have ended. Normally a sample costs one query, and one more for each thousand
 * tables.
 */
final class CatalogWatcher {
    private static final long SHORTEST_REST_MILLIS = 5_000;
    private static final long LONGEST_REST_MILLIS = 20_000;
    private static final long CONFIRMATION_MILLIS = 2_000;
    private static final int REST_PER_SAMPLE = 50;

    private final BinlogConnections connections;
    private final CapturedTables tables;
    private final CascadeTracker cascades;
    private final RestoreDetector restores;
    private long nextSampleAt = steadyMillis() + SHORTEST_REST_MILLIS;
    private @Nullable Sample sample;

    CatalogWatcher(
            BinlogConnections connections, CapturedTables tables, CascadeTracker cascades, RestoreDetector restores) {
        this.connections = connections;
        this.tables = tables;
        this.cascades = cascades;
        this.restores = restores;
    }

    static long steadyMillis() {
        return System.nanoTime() / 1_000_000;
    }

    void open(List<TableId> captured, boolean continuous) throws SQLException {
        restores.open(connections.catalog().creationTimes(connections.sql(), captured), continuous);
        restores.beginWatching(connections.catalog().writeActivity(connections.sql(), restores.watched()));
    }

    /** A logged statement that ended at {@code endSeconds} may have given these tables new creation times. */
    void afterStatement(List<TableId> named, Collection<TableId> removed, long endSeconds) throws SQLException {
        List<TableId> captured = named.stream().filter(tables::captures).toList();
        if (!captured.isEmpty()) {
            Map<TableId, Long> created = connections.catalog().creationTimes(connections.sql(), captured);
            for (TableId table : captured) {
                restores.afterStatement(table, created.get(table), removed.contains(table) ? 0 : endSeconds);
            }
        }
    }

    void afterLoggedChange(TableId table) {
        restores.afterLoggedChange(table);
    }

    /** Call it often, between transactions. A sample is judged only once the stream has caught up with it. */
    void sampleIfDue(BinlogPoint here) throws IOException, SQLException {
        if (sample == null && steadyMillis() >= nextSampleAt) {
            sample = takeSample();
        }
        Sample taken = sample;
        if (taken != null && !taken.logEnd.isAfter(here)) {
            sample = null;
            compare(taken, here);
            if (restores.hasSuspects()) {
                nextSampleAt = Math.min(nextSampleAt, steadyMillis() + CONFIRMATION_MILLIS);
            }
        }
    }

    private @Nullable Sample takeSample() throws SQLException {
        if (tables.schemas.isAnyDenied() || tables.documents.isAnyLeftOut()) {
            connections.renewGrants();
        }
        long start = steadyMillis();
        try {
            tables.documents.recheck(connections.sql());
            List<TableId> captured = tables.list();
            return new Sample(
                    connections.catalog().creationTimes(connections.sql(), captured),
                    connections.catalog().writeActivity(connections.sql(), restores.watched()),
                    connections.binlogEnd());
        } catch (SQLException e) {
            if (!TableProbe.isLockTimeout(e)) {
                throw e;
            }
            return null; // On MariaDB and MySQL 5.7 the catalog itself can wait for DDL.
        } finally {
            long rest = (steadyMillis() - start) * REST_PER_SAMPLE;
            nextSampleAt = steadyMillis() + Math.max(SHORTEST_REST_MILLIS, Math.min(LONGEST_REST_MILLIS, rest));
        }
    }

    private void compare(Sample taken, BinlogPoint here) throws IOException, SQLException {
        SchemaTracker schemas = tables.schemas;
        Set<TableId> changed = new TreeSet<>(restores.compare(taken.created, taken.activity, schemas::isKnown));
        for (TableId table : schemas.known()) {
            boolean listed = taken.created.containsKey(table);
            TableAccess last = schemas.accessWhenLeftOut(table);
            if (last == null ? !listed && schemas.of(table) != null : mayHaveChanged(table, last, listed)) {
                changed.add(table);
            }
        }
        for (TableId table : cascades.tablesWithUnreadKeys()) {
            if (TableProbe.access(connections.sql(), table) == TableAccess.READABLE) {
                changed.add(table);
            }
        }
        if (!changed.isEmpty()) {
            schemas.recheck(changed.stream().filter(tables::captures).toList(), here);
            cascades.afterUnloggedChange(List.copyOf(changed), here);
        }
    }

    private boolean mayHaveChanged(TableId table, TableAccess last, boolean listed) throws SQLException {
        return switch (last) {
            case NO_SUCH_TABLE -> listed;
            // A readable table was left out for its definition, and a new definition shows in its creation time.
            case READABLE -> !listed;
            case DENIED, LOCKED, UNCLEAR -> TableProbe.access(connections.sql(), table) != last;
        };
    }

    /** {@code logEnd} was read after the catalog. */
    private record Sample(Map<TableId, Long> created, Map<TableId, WriteActivity> activity, BinlogPoint logEnd) {}
}
