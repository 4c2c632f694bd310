package dev.millrace.source.emit;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.Sweep;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Sends a marker down every partition of a table's topic.
 *
 * <p>Connect tells a task where a record went, but not how many partitions there are. What was stored may be too
 * few, after a crash, or too many, after the topic was created again, and a record for a partition that does not
 * exist blocks the producer for good. So probes go first.
 */
final class Sweeps {
    private static final int PROBES_PER_PARTITION = 8;
    /** Before believing that a partition which was in use is gone. */
    private static final int PROBES_PER_MISSED_PARTITION = 64;
    /** Bounds the records in flight when thousands of tables are swept at once. */
    private static final int MAX_RUNNING = 64;

    private final Backlogs backlogs;
    private final Emitter emitter;
    private final boolean enabled;
    private final Set<Backlog> waiting = new LinkedHashSet<>();
    private final Set<Backlog> running = new HashSet<>();

    Sweeps(Backlogs backlogs, Emitter emitter, boolean enabled) {
        this.backlogs = backlogs;
        this.emitter = emitter;
        this.enabled = enabled;
        backlogs.all().forEach(backlog -> request(backlog, backlog.sweepBelow));
    }

    void request(Backlog backlog, long below) {
        backlogs.touch(backlog).sweepBelow = enabled ? Math.max(backlog.sweepBelow, below) : 0;
        if (backlog.sweepBelow != 0) {
            waiting.add(backlog);
        }
    }

    void advance() {
        for (Backlog backlog : List.copyOf(waiting)) {
            if (running.size() < MAX_RUNNING && backlog.isAddressable() && running.add(backlog)) {
                waiting.remove(backlog);
                new Round(backlog).next();
            }
        }
    }

    boolean isIdle() {
        return waiting.isEmpty() && running.isEmpty();
    }

    private final class Round {
        private final Backlog backlog;
        private final long below;
        private int probes;
        private int seen = 1;

        Round(Backlog backlog) {
            this.backlog = backlog;
            below = backlog.sweepBelow;
        }

        void next() {
            int enough = probes > 0 && seen < backlog.partitions
                    ? PROBES_PER_MISSED_PARTITION * backlog.partitions
                    : PROBES_PER_PARTITION * (Math.max(seen, backlog.partitions) + 1);
            if (probes < enough) {
                int upTo = Math.min(enough, probes + PROBES_PER_PARTITION * (Math.max(seen, backlog.partitions) + 1));
                emitter.probes(backlog.feed(), probes, upTo, this::probed);
                probes = upTo;
            } else {
                backlogs.touch(backlog).partitions = seen;
                emitter.markers(backlog.feed(), new Sweep(below, seen), this::marked);
            }
        }

        private void probed(Receipt receipt) {
            requireDelivered(receipt);
            seen = Math.max(seen, receipt.partitions());
            next();
        }

        private void marked(Receipt receipt) {
            requireDelivered(receipt);
            running.remove(backlog);
            if (backlog.sweepBelow == below) {
                backlogs.touch(backlog).sweepBelow = 0;
                waiting.remove(backlog);
            }
        }

        private void requireDelivered(Receipt receipt) {
            if (receipt.anyDropped()) {
                throw new ConnectException("A transform or errors.tolerance dropped a sweep marker for " + backlog.id
                        + ", so documents whose rows are gone would stay. Let records with the header "
                        + HeaderNames.SEQ + " pass (Connect's HasHeaderKey predicate finds them), or leave the table"
                        + " out with table.exclude.list. If no Millrace sink reads the topic, set sweep.enabled to false.");
            }
        }
    }
}
