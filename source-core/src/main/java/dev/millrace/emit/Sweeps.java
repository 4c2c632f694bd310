package dev.millrace.emit;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.Sweep;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Sends a marker down every partition of a table's topic.
 *
 * <p>Connect tells a task where a record went, but not how many partitions there are. What was stored may be too
 * few, after a crash, or too many, after the topic was created again, and a record for a partition that does not
 * exist blocks the producer for good. So probes go first.
 */
public final class Sweeps<T extends Sweepable> {
    private static final int PROBES_PER_PARTITION = 8;
    /** Before believing that a partition which was in use is gone. */
    private static final int PROBES_PER_MISSED_PARTITION = 64;
    /** Bounds the records in flight when thousands of tables are swept at once. */
    private static final int MAX_RUNNING = 64;

    private final Emitter emitter;
    private final boolean enabled;
    private final Function<T, Track> tracks;
    private final Consumer<T> whenChanged;
    private final Set<T> waiting = new LinkedHashSet<>();
    private final Set<T> running = new HashSet<>();

    /** {@code whenChanged} hears of a table whose figures must be saved again. */
    public Sweeps(Emitter emitter, boolean enabled, Function<T, Track> tracks, Consumer<T> whenChanged) {
        this.emitter = emitter;
        this.enabled = enabled;
        this.tracks = tracks;
        this.whenChanged = whenChanged;
    }

    /** With 0, it takes up the sweep that the table's offset still owes. */
    public void request(T table, long below) {
        table.sweepBelow = enabled ? Math.max(table.sweepBelow, below) : 0;
        whenChanged.accept(table);
        if (table.sweepBelow != 0) {
            waiting.add(table);
        }
    }

    /** Learns where a table's rows went. */
    public void note(T table, Receipt receipt) {
        if (receipt.partitions() > table.partitions) {
            table.partitions = receipt.partitions();
            whenChanged.accept(table);
        }
    }

    public void advance() {
        for (T table : List.copyOf(waiting)) {
            if (running.size() < MAX_RUNNING && table.isAddressable() && running.add(table)) {
                waiting.remove(table);
                new Round(table).next();
            }
        }
    }

    public boolean isIdle() {
        return waiting.isEmpty() && running.isEmpty();
    }

    private final class Round {
        private final T table;
        private final long below;
        private int probes;
        private int seen = 1;

        Round(T table) {
            this.table = table;
            below = table.sweepBelow;
        }

        void next() {
            int enough = probes > 0 && seen < table.partitions
                    ? PROBES_PER_MISSED_PARTITION * table.partitions
                    : PROBES_PER_PARTITION * (Math.max(seen, table.partitions) + 1);
            if (probes < enough) {
                int upTo = Math.min(enough, probes + PROBES_PER_PARTITION * (Math.max(seen, table.partitions) + 1));
                emitter.probes(tracks.apply(table), table.feed(), probes, upTo, this::probed);
                probes = upTo;
            } else {
                table.partitions = seen;
                whenChanged.accept(table);
                emitter.markers(tracks.apply(table), table.feed(), new Sweep(below, seen), this::marked);
            }
        }

        private void probed(Receipt receipt) {
            requireDelivered(receipt);
            seen = Math.max(seen, receipt.partitions());
            next();
        }

        private void marked(Receipt receipt) {
            requireDelivered(receipt);
            running.remove(table);
            if (table.sweepBelow == below) {
                table.sweepBelow = 0;
                whenChanged.accept(table);
                waiting.remove(table);
            }
        }

        private void requireDelivered(Receipt receipt) {
            if (receipt.anyDropped()) {
                throw new ConnectException("A transform or errors.tolerance dropped a sweep marker for " + table
                        + ", so documents whose rows are gone would stay. Let records with the header "
                        + HeaderNames.SEQ
                        + " pass (Connect's HasHeaderKey predicate finds them), or " + emitter.terms.leavingOutTable()
                        + ". If no Millrace sink reads the topic, set sweep.enabled to false.");
            }
        }
    }
}
