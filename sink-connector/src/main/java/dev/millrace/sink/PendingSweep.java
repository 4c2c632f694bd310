package dev.millrace.sink;

import dev.millrace.core.SeqStamp;
import dev.millrace.core.SweepCause;
import dev.millrace.core.SweepCause.OffsetRange;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.IndexSweep.Span;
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
    private final List<IndexSweep> indexSweeps;
    private final List<Span> spans = new ArrayList<>();
    private final List<Span> doubted = new ArrayList<>();
    private final Map<TopicPartition, OffsetRange> ranges = new HashMap<>();
    private final OffsetRange own;
    private boolean mayBeCompacted;
    private boolean knowsSkipped = true;
    private boolean isStarted;
    private boolean isOtherSource;

    /** {@code indexSweeps} has one for each of the table's destinations, and at least one. */
    PendingSweep(
            PartitionProgress progress,
            long offset,
            SeqStamp stamp,
            SweepCause cause,
            List<IndexSweep> indexSweeps,
            long nowMillis) {
        this.progress = progress;
        this.offset = offset;
        this.stamp = stamp;
        this.cause = cause;
        this.indexSweeps = indexSweeps;
        history = progress.table(stamp.origin());
        own = ownRange(cause, progress.partition, offset);
        if (cause.ranges().contains(own)) {
            String topic = progress.partition.topic();
            for (int partition = 0; partition < cause.ranges().size(); partition++) {
                ranges.put(new TopicPartition(topic, partition), cause.ranges().get(partition));
            }
        } else if (!isEmptied()) {
            ranges.put(progress.partition, own);
        }
        if (history.isInDoubt(cause)) {
            doubted.add(new Span(0, Integer.MAX_VALUE, cause.doubtBelow()));
        }
        // Where another source is known to have rows of its own, a TRUNCATE takes only what this run wrote.
        boolean sparesOtherSource = isEmptied() && history.holdsRowsOfOtherSource();
        for (Span span : indexSweeps.get(0).spans()) {
            if (sparesOtherSource) {
                spans.add(new Span(span.firstPartition(), span.lastPartition(), stamp.run(), span.below()));
                continue;
            }
            spans.add(span);
            history.leftByHigherRuns(stamp, offset, span, nowMillis).ifPresent(left -> {
                spans.add(left);
                if (cause.doubtBelow() > 0) {
                    doubted.add(new Span(0, Integer.MAX_VALUE, left.from(), Long.MAX_VALUE));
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

    private long below() {
        return indexSweeps.get(0).spans().get(0).below();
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

    /** Holds the sweep, because the task may not know all the documents that the pass has skipped. */
    void doubtSkipped() {
        knowsSkipped = false;
    }

    /** Makes the sweep wait for {@link #allowForCompaction}. */
    void suspectCompaction() {
        mayBeCompacted = true;
    }

    /** Compaction may have replaced a row of the pass with a record after the marker, so the sweep awaits those too. */
    void allowForCompaction(TopicCompaction compaction, WorkerConsumer consumer) {
        if (mayBeCompacted
                && compaction.tombstoneMillis(progress.partition.topic()).isPresent()) {
            Map<TopicPartition, Long> ends = consumer.ends(ranges.keySet());
            ranges.replaceAll((partition, range) ->
                    new OffsetRange(range.first(), Math.max(range.end(), ends.getOrDefault(partition, 0L))));
            mayBeCompacted = ends.isEmpty(); // If Kafka did not answer, it is asked again.
        } else {
            mayBeCompacted = false;
        }
    }

    /** Returns the sweep's work, or nothing while it must wait. {@code states} gives null for an unknown partition. */
    List<IndexSweep> start(Function<TopicPartition, @Nullable CommitMetadata> states) {
        Set<Integer> spared = new HashSet<>();
        String hold = knowsSkipped
                ? ""
                : "The sink restarted during the pass, and cannot tell which documents it left because they were"
                        + " unchanged. Name the table in the source's reread.tables.";
        for (Map.Entry<TopicPartition, OffsetRange> entry : ranges.entrySet()) {
            CommitMetadata state = states.apply(entry.getKey());
            OffsetRange range = entry.getValue();
            if (mayBeCompacted || state == null || state.answered() < range.end()) {
                return List.of();
            }
            state.rejectedRows().forEach((row, seq) -> {
                if (seq >= below()) {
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
                            + " its topic was created anew, gained partitions or is one of several." + REMEDY;
        }
        isStarted = true;
        IndexSweep.Terms terms = new IndexSweep.Terms(
                cause.reason(),
                hold,
                doubted,
                spared,
                isEmptied() ? List.of() : progress.passes.since(stamp.origin(), below()),
                Math.max(1, cause.ranges().size()),
                cause.ranges().stream()
                        .mapToLong(range -> range.end() - range.first())
                        .reduce(Long::sum)
                        .orElse(Long.MAX_VALUE),
                isEmptied() ? Long.MAX_VALUE : System.nanoTime());
        return indexSweeps.stream().map(sweep -> sweep.withTerms(spans, terms)).toList();
    }

    /** Once the index has been swept everywhere, this notes the result in the table's history and returns true. */
    boolean tryEnd() {
        if (!isStarted
                || !indexSweeps.stream().allMatch(sweep -> sweep.wasHeld().isDone())) {
            return false;
        }
        if (indexSweeps.stream().anyMatch(sweep -> sweep.wasHeld().join()) || (isEmptied() && isOtherSource)) {
            history.held(isOtherSource ? TableHistory.Hold.HELD_FOR_OTHER_SOURCE : TableHistory.Hold.HELD);
        } else {
            history.swept(stamp, offset, cause, own.first());
            if (cause.kind() == SweepCause.Kind.REQUESTED_PASS) {
                progress.tables.noteMended();
            }
        }
        return true;
    }
}
