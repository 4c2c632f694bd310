package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.table.CapturedTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the children that a parent row had just before the current transaction. They are gone from the table by the
 * time that the binlog shows the parent's change. So this class keeps two short-lived read views in turn, and remembers
 * the child rows that were written since.
 */
final class CascadeSnapshots implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CascadeSnapshots.class);
    private static final long TURN_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MAX_AGE_NANOS = Duration.ofSeconds(15).toNanos();
    private static final long RETRY_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long LOOK_AGAIN_NANOS = Duration.ofMillis(200).toNanos();
    private static final int LOOKS = 10;
    private static final int FIRST_LIMIT = 1_000;

    private final BinlogConnections connections;
    private final PositionTracker positions;
    private final RecentChildRows recent = new RecentChildRows(System.nanoTime());
    private long notBefore = System.nanoTime();
    /** All that the stream had passed at this time is visible. It is null while a forgotten row may be committing. */
    private @Nullable Long visibleUpTo;

    private ReadView older;
    private ReadView newer;

    CascadeSnapshots(BinlogConnections connections, PositionTracker positions) {
        this.connections = connections;
        this.positions = positions;
        older = new ReadView(connections);
        newer = new ReadView(connections);
    }

    void remember(TableNode table, RowKey row) {
        recent.add(table, row, System.nanoTime());
    }

    /**
     * Renews the read views; call it often. A view is released when the stream reaches the next, or when it is too old.
     */
    void refresh() throws InterruptedException {
        long now = System.nanoTime();
        if (newer.precedes(positions.point()) || now - older.takenAt() > MAX_AGE_NANOS) {
            older.release();
        }
        if (older.isOpen() || now - notBefore < 0 || (newer.isOpen() && now - newer.takenAt() < TURN_NANOS)) {
            return;
        }
        ReadView next = older;
        boolean wasConnected = next.isConnected();
        try {
            if (isAllVisible()) {
                visibleUpTo = now;
            }
            if (visibleUpTo == null) {
                notBefore = System.nanoTime() + LOOK_AGAIN_NANOS;
            } else {
                next.take(visibleUpTo);
                older = newer;
                newer = next;
            }
        } catch (SQLException e) {
            // A connection that sat idle has been ended by the server, which is no reason to wait.
            if (!wasConnected) {
                LOG.warn("A cascade will cost a pass until a read view can be had: {}", e.getMessage());
                notBefore = now + RETRY_NANOS;
            }
            next.close();
        }
    }

    /**
     * Whether every transaction that the stream has passed has committed. Without an exact barrier, that is known only
     * at a moment when the server counts no transaction between its binlog and its storage engine.
     */
    private boolean isAllVisible() throws SQLException, InterruptedException {
        if (positions.barrier().isExact()) {
            return positions.barrier().await(connections.sql());
        }
        String countOngoing = "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'";
        for (int look = 0; look < LOOKS; look++) {
            if ("0".equals(Jdbc.text(connections.sql(), countOngoing))
                    && "".equals(Jdbc.text(connections.sql(), "SELECT @@global.gtid_owned"))) {
                return true;
            }
        }
        return false;
    }

    /** Returns at least the rows that referred to these parents, or empty if they are unknown or too many. */
    Optional<Set<RowKey>> children(ForeignKeyEdge edge, Collection<ColumnValues> parents, int maxRows, long maxBytes) {
        Set<RowKey> found = recent.find(edge, parents, System.nanoTime());
        BinlogPoint transaction = positions.point();
        ReadView snapshot = newer.precedes(transaction) ? newer : older;
        CapturedTable wanted = edge.child.keyedBy(edge.child.columns).orElse(null);
        CapturedTable by = edge.child.keyedBy(edge.key.columns()).orElse(null);
        if (wanted == null
                || by == null
                || found.size() > maxRows
                || !snapshot.precedes(transaction)
                || !recent.reachesBackTo(snapshot.showsUpTo())) {
            return Optional.empty();
        }
        List<RowKey> values = parents.stream().map(ColumnValues::pack).toList();
        try {
            int limit = FIRST_LIMIT;
            List<RowKey> shown = snapshot.keysWhere(wanted, by, values, limit);
            if (shown.size() == limit) { // Now that their width is known, ask for as many as there is room for.
                long width = shown.stream().mapToLong(row -> row.json().length).sum() / limit;
                limit = (int) Math.max(1, Math.min(maxRows, maxBytes / width) + 1);
                shown = snapshot.keysWhere(wanted, by, values, limit);
            }
            found.addAll(shown);
            return shown.size() < limit && found.size() <= maxRows && maxBytes > 0
                    ? Optional.of(found)
                    : Optional.empty();
        } catch (SQLException | DataException e) {
            snapshot.close(); // The server ended the view, or DDL has made it unusable.
            return Optional.empty();
        }
    }

    /** Drops the read views, because rows have changed that were not remembered. */
    void forget() {
        older.release();
        newer.release();
        visibleUpTo = null;
        if (!positions.barrier().isExact()) {
            notBefore = System.nanoTime() + TURN_NANOS; // MySQL 5.7 stops counting an XA COMMIT before it shows.
        }
    }

    @Override
    public void close() {
        older.close();
        newer.close();
    }
}
