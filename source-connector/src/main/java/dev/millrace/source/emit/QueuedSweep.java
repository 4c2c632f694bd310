package dev.millrace.source.emit;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SweepCause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * A sweep whose markers Kafka has yet to acknowledge. For a pass it exists from the first chunk on, and learns where
 * the pass's records land, so that a sink can tell whether it has read all of them.
 */
final class QueuedSweep {
    final long below;

    private final String reason;
    private final Map<Integer, Long> firstOffsets;
    private final Map<Integer, Long> lastOffsets = new HashMap<>();
    private final ErrorTolerance tolerance;
    private final long failuresBefore;
    private SweepCause.Kind kind;
    private String topic = "";
    /** Whether a transform has spread the pass over several topics. */
    private boolean isSpread;

    /** False once records may have gone to a partition without a note in {@link #firstOffsets}. */
    private boolean knowsAllFirstOffsets;

    /**
     * A sweep as an offset stores it.
     *
     * @param mayDropRows true under {@code errors.tolerance=all}. Connect can store an offset before the task hears
     *     that a row was dropped, so a pass that is resumed then counts as incomplete.
     */
    record Saved(
            long below, SweepCause.Kind kind, String reason, Map<Integer, Long> firstOffsets, boolean mayDropRows) {}

    QueuedSweep(long below, SweepCause.Kind kind, String reason, ErrorTolerance tolerance) {
        this(new Saved(below, kind, reason, Map.of(), false), tolerance);
        knowsAllFirstOffsets = true;
    }

    QueuedSweep(Saved saved, ErrorTolerance tolerance) {
        this.tolerance = tolerance;
        below = saved.below;
        reason = saved.reason;
        kind = saved.mayDropRows ? SweepCause.Kind.INCOMPLETE_PASS : saved.kind;
        firstOffsets = new TreeMap<>(saved.firstOffsets);
        failuresBefore = tolerance.failedRecords();
    }

    /** Makes the sweep of an offset that gives only the bound, as those of format 1 do. */
    static QueuedSweep resumed(long below, ErrorTolerance tolerance) {
        return new QueuedSweep(
                new Saved(below, SweepCause.Kind.PASS, "an earlier run began it", Map.of(), tolerance.isTolerant()),
                tolerance);
    }

    boolean followsPass() {
        return kind != SweepCause.Kind.EMPTIED;
    }

    boolean skips() {
        return kind == SweepCause.Kind.SKIPPING_PASS;
    }

    boolean isSpread() {
        return isSpread;
    }

    /** A sink knows the skipped documents of one partition only, so the sweep is unsafe once rows take other ways. */
    void distrustSkips() {
        kind = skips() ? SweepCause.Kind.INCOMPLETE_PASS : kind;
    }

    /** Learns what became of some of the table's records. Returns whether the saved form has changed. */
    boolean note(SendReceipt receipt) {
        if (!followsPass() || receipt.firstSeq < below) {
            return false;
        }
        SweepCause.Kind kindBefore = kind;
        int knownBefore = firstOffsets.size();
        if (receipt.anyDropped()
                && (failuresBefore == ErrorTolerance.UNKNOWN || tolerance.failedRecords() != failuresBefore)) {
            kind = SweepCause.Kind.INCOMPLETE_PASS;
        }
        receipt.offsets().forEach(this::note);
        return kind != kindBefore || firstOffsets.size() != knownBefore;
    }

    private void note(TopicPartition partition, SweepCause.OffsetRange range) {
        if (!partition.topic().equals(topic)) {
            // A transform may spread a table over several topics, whose offsets say nothing about each other.
            isSpread |= !topic.isEmpty();
            topic = partition.topic();
            lastOffsets.clear();
        }
        if (isSpread) {
            distrustSkips();
        }
        Long last = lastOffsets.put(partition.partition(), range.end() - 1);
        Long first = knowsAllFirstOffsets || isSpread ? null : firstOffsets.get(partition.partition());
        if (last != null ? range.first() < last : first != null && range.first() <= first) {
            // Offsets went back, so the topic was deleted and created again, and the earlier rows went with it.
            kind = SweepCause.Kind.INCOMPLETE_PASS;
        }
        if (knowsAllFirstOffsets) {
            firstOffsets.putIfAbsent(partition.partition(), range.first());
        }
    }

    /** Whether a record has shown where the partition ends now. */
    boolean knowsEndOf(int partition) {
        return !followsPass() || lastOffsets.containsKey(partition);
    }

    SweepCause cause(int partitions, long doubtBelow) {
        List<SweepCause.OffsetRange> ranges = new ArrayList<>();
        for (int partition = 0; followsPass() && partition < partitions; partition++) {
            long end = lastOffsets.getOrDefault(partition, -1L) + 1;
            ranges.add(new SweepCause.OffsetRange(Math.min(firstOffsets.getOrDefault(partition, 0L), end), end));
        }
        // A request that was made before the doubt arose does not vouch for the new server.
        boolean vouches = kind == SweepCause.Kind.REQUESTED_PASS && below >= doubtBelow;
        return new SweepCause(
                kind == SweepCause.Kind.REQUESTED_PASS && !vouches ? SweepCause.Kind.PASS : kind,
                reason,
                tolerance.connector(),
                followsPass() && !vouches ? Math.min(doubtBelow, below) : 0,
                ranges);
    }

    Saved save() {
        return new Saved(below, kind, reason, firstOffsets, followsPass() && tolerance.isTolerant());
    }
}
