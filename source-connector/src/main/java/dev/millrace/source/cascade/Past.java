package dev.millrace.source.cascade;

import dev.millrace.source.cascade.RecentRows.Lane;
import dev.millrace.source.table.Key;
import dev.millrace.source.table.Table;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which children a parent had just before the transaction in hand. They are gone from the table by the time that
 * the log tells of it, so two short snapshots take turns, and the rows written since are remembered beside them.
 */
final class Past implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Past.class);
    private static final long TURN_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MAX_AGE_NANOS = Duration.ofSeconds(15).toNanos();
    private static final int MAX_CHILDREN = 100_000;

    private final Host host;
    private final RecentRows recent = new RecentRows();
    private Snapshot older;
    private Snapshot newer;

    Past(Host host) {
        this.host = host;
        older = new Snapshot(host);
        newer = new Snapshot(host);
    }

    void remember(Lane lane, @Nullable Key parent, Key value) {
        recent.add(lane, parent, value);
    }

    /** Call it often. A snapshot is let go once the stream has reached the next, or has taken too long to. */
    void keepUp() throws InterruptedException {
        long now = System.nanoTime();
        if (newer.precedes(host.transactionStart()) || now - older.takenAt() > MAX_AGE_NANOS) {
            older.release();
        }
        if (older.isOpen() || (newer.isOpen() && now - newer.takenAt() < TURN_NANOS)) {
            return;
        }
        Snapshot next = older;
        try {
            // What the stream passed before this connection began is not remembered, so the snapshot must show it.
            if (host.barrier().await(host.sql())) {
                next.take();
                older = newer;
                newer = next;
            }
        } catch (SQLException e) {
            LOG.debug("No snapshot for cascades: {}", e.getMessage());
            next.close();
        }
    }

    /** The {@code wanted} columns of the rows that pointed at these parents, and perhaps more. Empty if unknown. */
    Optional<Set<Key>> children(Lane lane, @Nullable Table wanted, Collection<Key> parents) {
        Set<Key> everParents = withFormer(lane.link(), parents);
        Set<Key> found = recent.find(lane, everParents);
        Snapshot snapshot = newer.precedes(host.transactionStart()) ? newer : older;
        Table by = lane.link().childView;
        if (wanted == null
                || by == null
                || !snapshot.precedes(host.transactionStart())
                || !recent.reachesBackTo(snapshot.takenAt())) {
            return Optional.empty();
        }
        try {
            List<Key> shown = snapshot.keysWhere(wanted, by, everParents, MAX_CHILDREN);
            found.addAll(shown);
            return shown.size() < MAX_CHILDREN ? Optional.of(found) : Optional.empty();
        } catch (SQLException | DataException e) {
            snapshot.close(); // It was ended, or DDL has overtaken it.
            return Optional.empty();
        }
    }

    /** ON UPDATE CASCADE moves children to another parent value without a trace in the log or the snapshot. */
    private Set<Key> withFormer(Link link, Collection<Key> parents) {
        Set<Key> all = new HashSet<>(parents);
        for (Set<Key> added = all; !added.isEmpty(); all.addAll(added)) {
            added = recent.find(Lane.formerParents(link), added);
            added.removeAll(all);
        }
        return all;
    }

    /** Rows changed in a way that was not remembered, so the snapshots in hand no longer add up to the truth. */
    void forget() {
        older.release();
        newer.release();
    }

    @Override
    public void close() {
        older.close();
        newer.close();
    }
}
