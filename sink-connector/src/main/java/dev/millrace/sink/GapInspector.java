package dev.millrace.sink;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.TopicNaming;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out what the gaps in the partitions' offsets held. If Kafka has deleted records that the sink needed, the sink
 * reads on without committing, since a whole pass further on makes up for them. If no pass comes, it stops.
 */
final class GapInspector {
    private static final Logger LOG = LoggerFactory.getLogger(GapInspector.class);
    private static final String REMEDY = " Have the source re-read the table (reread.tables), and restart this task."
            + " To go on without those records, set " + SinkSettings.ON_LOST_RECORDS + " to warn.";
    private static final String SHARED_TOPIC_REMEDY = " The sink cannot tell which tables they were of. Set "
            + SinkSettings.ON_LOST_RECORDS
            + " to warn, have the source re-read all tables of this topic (reread.tables),"
            + " and then remove that setting.";
    /** How long the sink waits at the end of a partition for a pass to begin, or to go on. */
    private static final long WAIT_FOR_PASS_MILLIS = 10_000;

    private static final long END_CHECK_INTERVAL_MILLIS = 60_000;

    private final WorkerConsumer consumer;
    private final TopicCompaction compaction;
    private final ErrorTolerance tolerance;
    private final boolean stopsAtLoss;
    private final LongSupplier millis;
    private final Map<PartitionProgress, Loss> losses = new HashMap<>();
    private long skippedBefore;
    private long waitingSince;
    private long nextEndCheckAt;

    private record Loss(long upTo, String message) {}

    GapInspector(WorkerConsumer consumer, TopicCompaction compaction, SinkSettings settings, LongSupplier millis) {
        this.consumer = consumer;
        this.compaction = compaction;
        this.millis = millis;
        tolerance = settings.tolerance();
        stopsAtLoss = settings.stopsAtLoss();
        skippedBefore = tolerance.skippedRecords();
    }

    /** Checks that Kafka still has the records at which newly assigned partitions start. */
    void inspectStarts(Map<TopicPartition, PartitionProgress> opened) {
        consumer.beginnings(opened.keySet())
                .forEach((partition, beginning) ->
                        checkRetention(Objects.requireNonNull(opened.get(partition)), beginning));
    }

    /** Inspects the gaps that are new, and returns the partitions whose offsets may be committed. */
    Set<TopicPartition> inspect(Map<TopicPartition, PartitionProgress> assigned) {
        long now = millis.getAsLong();
        Set<TopicPartition> accounted = new HashSet<>();
        Map<TopicPartition, Long> pastGaps = new HashMap<>();
        assigned.forEach((partition, progress) -> {
            long position = consumer.position(partition);
            progress.gaps.reach(position, now);
            if (position > progress.gaps.accounted()) {
                pastGaps.put(partition, position);
            } else if (position >= 0) {
                accounted.add(partition);
            }
        });
        long skipped = tolerance.skippedRecords();
        boolean hasSkipped = skipped == ErrorTolerance.UNKNOWN || skipped != skippedBefore;
        try {
            consumer.beginnings(pastGaps.keySet()).forEach((partition, beginning) -> {
                PartitionProgress progress = Objects.requireNonNull(assigned.get(partition));
                inspect(progress, beginning, hasSkipped);
                progress.gaps.accountUpTo(Objects.requireNonNull(pastGaps.get(partition)));
                accounted.add(partition);
            });
        } catch (TimeoutException e) {
            LOG.warn("Kafka did not say whether a topic is compacted. The sink will ask again.");
        }
        if (accounted.size() == assigned.size()) {
            skippedBefore = skipped;
        }
        accounted.removeIf(partition -> losses.containsKey(assigned.get(partition)));
        if (now >= nextEndCheckAt) {
            nextEndCheckAt = now + END_CHECK_INTERVAL_MILLIS;
            consumer.atEnd(accounted)
                    .forEach(partition ->
                            Objects.requireNonNull(assigned.get(partition)).gaps.upToDateAt(now));
        }
        return accounted;
    }

    /** Throws if records are lost, and the sink has read all that follows without meeting a pass. */
    void stopAtLoss() {
        losses.entrySet().removeIf(loss -> isMadeUpFor(loss.getKey(), loss.getValue()));
        if (!losses.isEmpty() && millis.getAsLong() - waitingSince >= WAIT_FOR_PASS_MILLIS) {
            waitingSince = millis.getAsLong();
            losses.forEach((progress, loss) -> {
                if (!consumer.atEnd(Set.of(progress.partition)).isEmpty()) {
                    throw new ConnectException(loss.message);
                }
            });
        }
    }

    /** Restarts the wait for a pass, since one of its rows has just arrived. */
    void noteLoadedRow(PartitionProgress progress) {
        if (!losses.isEmpty() && losses.containsKey(progress)) {
            waitingSince = millis.getAsLong();
        }
    }

    boolean hasLosses() {
        return !losses.isEmpty();
    }

    void forget(PartitionProgress revoked) {
        losses.remove(revoked);
    }

    private void inspect(PartitionProgress progress, long beginning, boolean hasSkipped) {
        OffsetGaps gaps = progress.gaps;
        if (!checkRetention(progress, beginning) && gaps.deletesSinceMillis() != Long.MAX_VALUE) {
            long age = millis.getAsLong() - gaps.deletesSinceMillis();
            if (age > compaction.tombstoneMillis(progress.partition.topic()).orElse(Long.MAX_VALUE)) {
                String what = "Compaction may have removed deletes that the sink has not read, before offset "
                        + gaps.lastEnd() + " of " + nameOf(progress) + ". Raise the topic's delete.retention.ms.";
                noteLoss(progress, gaps.lastEnd(), what);
            }
        }
        if (hasSkipped) {
            gaps.miss(gaps.lastEnd());
        }
    }

    /** Notes a loss and returns true if retention has deleted records that the sink has yet to read. */
    private boolean checkRetention(PartitionProgress progress, long beginning) {
        long needed = progress.gaps.accounted();
        if (beginning > needed) {
            String what = "Kafka's retention has overtaken the sink: it needs offset " + needed + " of "
                    + nameOf(progress) + ", which now begins at " + beginning + ". Raise the topic's retention.";
            noteLoss(progress, Math.max(beginning, progress.gaps.firstEnd()), what);
        }
        return beginning > needed;
    }

    private void noteLoss(PartitionProgress progress, long upTo, String what) {
        progress.gaps.miss(upTo);
        if (!stopsAtLoss) {
            LOG.warn("{} The index may be wrong until the table is read again.", what);
            return;
        }
        boolean isShared = TopicNaming.isShared(progress.partition.topic());
        String message = what + (isShared ? SHARED_TOPIC_REMEDY : REMEDY);
        Loss first = losses.get(progress);
        if (first == null) {
            LOG.warn(
                    "{}{}", what, isShared ? SHARED_TOPIC_REMEDY : " The sink reads on, in case a whole pass follows.");
        }
        losses.put(
                progress,
                first == null ? new Loss(upTo, message) : new Loss(Math.max(first.upTo, upTo), first.message));
        waitingSince = millis.getAsLong();
    }

    private static boolean isMadeUpFor(PartitionProgress progress, Loss loss) {
        boolean isMadeUp = progress.tables.areWholeFrom(loss.upTo);
        if (isMadeUp) {
            LOG.info("A pass has made up for the lost records of {}", nameOf(progress));
        }
        return isMadeUp;
    }

    private static String nameOf(PartitionProgress progress) {
        return "topic " + progress.partition.topic() + ", partition " + progress.partition.partition();
    }
}
