package dev.millrace.source.emit;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Sends a marker down every partition of a table's topic.
 *
 * <p>Connect tells a task where a record went, but not how many partitions there are. What was stored may be too
 * few, after a crash, or too many, after the topic was created again, and a record for a partition that does not
 * exist blocks the producer for good. So probes go first.
 */
public final class SweepSender<T extends SweptTable> {
    private static final int PROBES_PER_PARTITION = 8;
    /** How many probes must miss a partition that was in use before it counts as gone. */
    private static final int PROBES_PER_MISSED_PARTITION = 64;
    /** Bounds the records in flight when thousands of tables are swept at once. */
    private static final int MAX_RUNNING = 64;

    private final RecordEmitter emitter;
    private final ErrorTolerance tolerance;

    private final Function<T, SourcePartition> partitionOf;
    private final Consumer<T> whenChanged;
    private final Consumer<T> whenRepartitioned;
    private final Set<T> waiting = new LinkedHashSet<>();
    private final Set<T> running = new HashSet<>();

    /**
     * @param whenChanged is called for a table whose state must be stored again
     * @param whenRepartitioned is called for a table whose topic has gained partitions
     */
    public SweepSender(
            RecordEmitter emitter,
            Function<T, SourcePartition> partitionOf,
            Consumer<T> whenChanged,
            Consumer<T> whenRepartitioned) {
        this.emitter = emitter;
        this.partitionOf = partitionOf;
        this.whenChanged = whenChanged;
        this.whenRepartitioned = whenRepartitioned;
        tolerance = emitter.settings().tolerance();
    }

    /** Schedules the table's queued sweeps, such as those from its stored offset. */
    public void resume(T table) {
        if (!emitter.settings().sweeps()) {
            table.queued.clear();
        }
        whenChanged.accept(table);
        if (!table.queued.isEmpty()) {
            waiting.add(table);
        }
    }

    /** Notes that the source may now read another server, so that the sink holds a sweep that would delete much. */
    public void doubt(T table) {
        table.doubtBelow = emitter.nextSeq();
        whenChanged.accept(table);
    }

    /** Makes the table's next pass write every document, whichever reason it is begun for. */
    public void requireWrites(T table) {
        table.owesWrites = true;
        whenChanged.accept(table);
    }

    /**
     * Must be called before the pass selects its first chunk. {@code below} is the next seq. The sink may skip unchanged
     * rows, unless this is the first load, or takes the place of an unfinished pass that had to write them all.
     */
    public void beginPass(T table, long below, boolean isRequested, String reason) {
        // A marker that has yet to be sent would follow these rows, and only a skipping pass's sweep spares them.
        boolean skips = table.isProbed
                && !table.owesWrites
                && (table.running == null || table.running.skips())
                && table.queued.stream().allMatch(QueuedSweep::skips);
        SweepCause.Kind unasked = skips ? SweepCause.Kind.SKIPPING_PASS : SweepCause.Kind.PASS;
        SweepCause.Kind kind = isRequested ? SweepCause.Kind.REQUESTED_PASS : unasked;
        table.owesWrites = false;
        table.running = new QueuedSweep(below, kind, reason, tolerance);
        whenChanged.accept(table);
    }

    /** Queues the sweep of the pass that began at this seq, once its last chunk has been emitted. */
    public void endPass(T table, long below) {
        QueuedSweep sweep = table.running != null && table.running.below == below
                ? table.running
                : QueuedSweep.resumed(below, tolerance);
        table.running = null;
        // A sink may hold a pass's sweep back, so that cannot stand in for the sweep of a TRUNCATE.
        table.queued.removeIf(QueuedSweep::followsPass);
        if (below > 0) {
            table.queued.add(sweep);
        }
        resume(table);
    }

    /** Queues a sweep of all documents of a table that was truncated or dropped. */
    public void emptied(T table, String reason) {
        table.running = null;
        table.queued.clear();
        table.queued.add(new QueuedSweep(emitter.nextSeq(), SweepCause.Kind.EMPTIED, reason, tolerance));
        resume(table);
    }

    /** Learns where a table's records went. */
    public void note(T table, SendReceipt receipt) {
        boolean changed = table.running != null && table.running.note(receipt);
        for (QueuedSweep sweep : table.queued) {
            changed |= sweep.note(receipt);
        }
        if (table.running != null && table.running.isSpread()) {
            requireWrites(table);
        }
        if (receipt.partitions() > table.partitions) {
            setPartitions(table, receipt.partitions());
        } else if (changed) {
            whenChanged.accept(table);
        }
    }

    public void advance() {
        for (T table : List.copyOf(waiting)) {
            if (running.size() < MAX_RUNNING && table.topicSchema != null && running.add(table)) {
                waiting.remove(table);
                new Round(table).next();
            }
        }
    }

    public boolean isIdle() {
        return waiting.isEmpty() && running.isEmpty();
    }

    private void setPartitions(T table, int partitions) {
        boolean hasGrown = table.isProbed && partitions > table.partitions;
        table.partitions = partitions;
        whenChanged.accept(table);
        if (hasGrown) {
            // An older record of a row may still wait in its former partition, and only a write keeps that out.
            table.owesWrites = true;
            table.queued.forEach(QueuedSweep::distrustSkips);
            if (table.running != null) {
                table.running.distrustSkips();
            }
            table.isProbed = false;
            whenRepartitioned.accept(table);
        }
    }

    /** Sends the probes and then the markers of a table's first queued sweep. */
    private final class Round {
        private final T table;
        private final QueuedSweep sweep;
        private int probes;
        private int seen = 1;
        private boolean probedDirectly;

        Round(T table) {
            this.table = table;
            sweep = table.queued.get(0);
        }

        void next() {
            SourcePartition source = partitionOf.apply(table);
            TopicSchema schema = Objects.requireNonNull(table.topicSchema);
            int batch = PROBES_PER_PARTITION * (Math.max(seen, table.partitions) + 1);
            int enough = probes > 0 && seen < table.partitions ? PROBES_PER_MISSED_PARTITION * table.partitions : batch;
            if (probes < enough) {
                int upTo = Math.min(enough, probes + batch);
                emitter.probes(source, schema, probes, upTo, this::probed);
                probes = upTo;
                return;
            }
            // The markers say where the pass ends in each partition, so those that no probe has hit get one directly.
            List<Integer> missed = IntStream.range(0, seen)
                    .filter(partition -> !sweep.knowsEndOf(partition))
                    .boxed()
                    .toList();
            if (!missed.isEmpty() && !probedDirectly) {
                probedDirectly = true;
                emitter.probes(source, schema, missed, this::probed);
                return;
            }
            setPartitions(table, seen);
            table.isProbed = true;
            table.owesWrites |= sweep.isSpread();
            SweepCause cause = sweep.cause(seen, table.doubtBelow);
            emitter.markers(source, schema, new Sweep(sweep.below, seen), cause, this::marked);
        }

        private void probed(SendReceipt receipt) {
            requireDelivered(receipt);
            seen = Math.max(seen, receipt.partitions());
            sweep.note(receipt);
            next();
        }

        private void marked(SendReceipt receipt) {
            requireDelivered(receipt);
            running.remove(table);
            waiting.remove(table);
            table.queued.remove(sweep);
            resume(table);
        }

        private void requireDelivered(SendReceipt receipt) {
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
