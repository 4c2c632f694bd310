package dev.millrace.sink;

import dev.millrace.core.SeqStamp;
import dev.millrace.core.SweepCause;
import dev.millrace.core.SweepCause.OffsetRange;
import dev.millrace.sink.flow.IndexSweep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One marker's sweep, from the marker's arrival until the documents are gone.
 *
 * <p>A pass's sweep deletes what the pass has not renewed. But a row may now come through another partition than its
 * document did, so the sweep waits until the index has answered the pass's records in all partitions. It spares the
 * rows that the index rejected, and it is held if any other record of the pass may have been missed.
 */
final class PendingSweep {
    private static final String REMEDY = " Mend the cause, and name the table in the source's reread.tables.";

    final PartitionProgress progress;
    final long offset;

    private final SeqStamp stamp;
    private final SweepCause cause;
    private final TableHistory history;
    private final List<IndexSweep> purges;
    private final List<IndexSweep.Span> spans = new ArrayList<>();
    private final List<IndexSweep.Span> doubted = new ArrayList<>();
    private final Map<TopicPartition, OffsetRange> ranges = new HashMap<>();
    private final OffsetRange own;
    private boolean isStarted;
    private boolean isOtherSource;

    /** {@code purges} has one for each of the table's destinations, and at least one. */
    PendingSweep(
            PartitionProgress progress,
            long offset,
            SeqStamp stamp,
            SweepCause cause,
            List<IndexSweep> purges,
            long nowMillis) {
        this.progress = progress;
        this.offset = offset;
        this.stamp = stamp;
        this.cause = cause;
        this.purges = purges;
        history = progress.table(stamp.origin());
        own = ownRange(cause, progress.partition, offset);
        if (cause.ranges().contains(own)) {
            for (int partition = 0; partition < cause.ranges().size(); partition++) {
                ranges.put(
                        new TopicPartition(progress.partition.topic(), partition),
                        cause.ranges().get(partition));
            }
        } else if (!isEmptied()) {
            ranges.put(progress.partition, own);
        }
        if (cause.doubtBelow() > 0) {
            doubted.add(new IndexSweep.Span(0, Integer.MAX_VALUE, cause.doubtBelow()));
        }
        // Where another source is known to have rows of its own, a TRUNCATE takes only what this run wrote.
        boolean sparesOtherSource = isEmptied() && history.holdsRowsOfOtherSource();
        for (IndexSweep.Span span : purges.get(0).spans()) {
            spans.add(
                    sparesOtherSource
                            ? new IndexSweep.Span(
                                    span.firstPartition(), span.lastPartition(), stamp.run(), span.below())
                            : span);
            history.leftByHigherRuns(stamp, offset, span, nowMillis)
                    .filter(unused -> !sparesOtherSource)
                    .ifPresent(left -> {
                        spans.add(left);
                        if (cause.doubtBelow() > 0) {
                            doubted.add(new IndexSweep.Span(0, Integer.MAX_VALUE, left.from(), Long.MAX_VALUE));
                        }
                    });
        }
    }

    /** Where the pass lies in the marker's own partition. Without usable offsets, it may have begun anywhere. */
    static OffsetRange ownRange(SweepCause cause, TopicPartition partition, long offset) {
        if (cause.kind() == SweepCause.Kind.EMPTIED) {
            return new OffsetRange(offset, offset);
        }
        int number = partition.partition();
        // In a mirrored topic, the source's offsets may lie beyond the marker itself.
        return number < cause.ranges().size() && cause.ranges().get(number).end() <= offset
                ? cause.ranges().get(number)
                : new OffsetRange(0, offset);
    }

    boolean isEmptied() {
        return cause.kind() == SweepCause.Kind.EMPTIED;
    }

    boolean isStarted() {
        return isStarted;
    }

    Set<TopicPartition> partitions() {
        return ranges.keySet();
    }

    long ownEnd() {
        return own.end();
    }

    /** Compaction may have removed a row from the pass in favour of a record after the marker, so wait for those too. */
    void extendTo(Map<TopicPartition, Long> ends) {
        ranges.replaceAll((partition, range) ->
                new OffsetRange(range.first(), Math.max(range.end(), ends.getOrDefault(partition, 0L))));
    }

    /** The sweep's work, or nothing while it must wait. {@code states} gives null for a partition not heard of yet. */
    List<IndexSweep> start(Function<TopicPartition, @Nullable CommitMetadata> states) {
        Set<Integer> spared = new HashSet<>();
        String hold = "";
        for (Map.Entry<TopicPartition, OffsetRange> entry : ranges.entrySet()) {
            CommitMetadata state = states.apply(entry.getKey());
            OffsetRange range = entry.getValue();
            if (state == null || state.answered() < range.end()) {
                return List.of();
            }
            state.rejectedRows().forEach((row, rejectedAt) -> {
                if (rejectedAt >= range.first()) {
                    spared.add(row);
                }
            });
            if (state.missedUpTo() > range.first()) {
                hold = "The sink has not written all of the pass in " + entry.getKey() + ": records before offset "
                        + state.missedUpTo()
                        + " expired, were passed over or could not be read, or the index rejected over "
                        + PartitionProgress.MAX_REJECTED_ROWS + " rows." + REMEDY;
            }
        }
        isOtherSource = isEmptied() ? history.holdsRowsOfOtherSource() : history.mayHaveOtherSource(cause, own.first());
        if (isOtherSource && !isEmptied()) {
            hold = "They may be the rows of another source with the same topic.prefix as " + cause.connector()
                    + ". If there is one, delete it or give it another prefix. Then name the table in reread.tables.";
        } else if (cause.kind() == SweepCause.Kind.INCOMPLETE_PASS) {
            hold =
                    "Some rows of the pass may not have reached Kafka, since the source runs with errors.tolerance=all or"
                            + " its topic was created anew." + REMEDY;
        }
        isStarted = true;
        IndexSweep.Terms terms = new IndexSweep.Terms(cause.reason(), hold, doubted, spared);
        return purges.stream().map(purge -> purge.with(spans, terms)).toList();
    }

    /** Once all its work is done, it notes the result and returns true. */
    boolean tryEnd() {
        if (!isStarted || !purges.stream().allMatch(purge -> purge.wasHeld().isDone())) {
            return false;
        }
        if (purges.stream().anyMatch(purge -> purge.wasHeld().join()) || (isEmptied() && isOtherSource)) {
            history.held(isOtherSource ? TableHistory.Hold.HELD_FOR_OTHER_SOURCE : TableHistory.Hold.HELD);
        } else {
            history.swept(stamp, offset, cause, own.first());
        }
        return true;
    }
}
