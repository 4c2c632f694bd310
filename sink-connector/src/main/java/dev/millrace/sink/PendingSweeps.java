package dev.millrace.sink;

import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.sink.flow.IndexSweep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The sweeps that have yet to end. Each holds back its partition's commit, while later records go on being written.
 * Tasks learn of each other's partitions from the metadata of the group's commits.
 */
final class PendingSweeps {
    /** How often the task asks Kafka about other tasks' partitions, and at most asks the worker for a commit. */
    private static final long KAFKA_INTERVAL_MILLIS = 500;

    /** A partition's changes wait behind its started sweeps, so those of thousands of tables start this many at a time. */
    private static final int MAX_STARTED = 24;

    private final AssignedPartitions partitions;
    private final TopicCompaction compaction;
    private final LongSupplier millis;
    private final Map<PartitionProgress, List<PendingSweep>> byPartition = new LinkedHashMap<>();

    /** For a partition whose pass other tasks wait for, the offset up to which a commit must say that it is answered. */
    private final Map<PartitionProgress, Long> toPublish = new HashMap<>();

    private long nextLookupAt;
    private long nextCommitAt;

    PendingSweeps(AssignedPartitions partitions, TopicCompaction compaction, LongSupplier millis) {
        this.partitions = partitions;
        this.compaction = compaction;
        this.millis = millis;
    }

    /** Takes a marker, with one sweep for each of its table's destinations. Returns those that must run at once. */
    List<IndexSweep> add(SinkRecord marker, SeqStamp stamp, List<IndexSweep> indexSweeps) {
        PartitionProgress progress = partitions.of(marker);
        long offset = marker.originalKafkaOffset();
        SweepCause cause = SweepCause.of(marker);
        if (cause.kind() != SweepCause.Kind.INCOMPLETE_PASS) {
            progress.noteWholeFrom(
                    stamp.origin(),
                    PendingSweep.ownRange(cause, progress.partition, offset).first());
        }
        long below = Objects.requireNonNull(Sweep.of(marker)).below();
        SkippingPasses.Knowledge skipped = cause.kind() == SweepCause.Kind.SKIPPING_PASS
                ? progress.passes.knowledge(stamp, below)
                : SkippingPasses.Knowledge.WHOLE;
        if (indexSweeps.isEmpty() || skipped == SkippingPasses.Knowledge.SWEPT_ALREADY) {
            return List.of();
        }
        PendingSweep sweep = new PendingSweep(progress, offset, stamp, cause, indexSweeps, millis.getAsLong());
        if (skipped == SkippingPasses.Knowledge.UNCERTAIN) {
            sweep.doubtSkipped();
        }
        byPartition.computeIfAbsent(progress, unused -> new ArrayList<>()).add(sweep);
        if (sweep.isEmptied()) {
            return sweep.start(partition -> null);
        } else if (partitions.consumer().isEmpty()) {
            sweep.partitions().removeIf(partition -> !partitions.contains(partition));
        } else if (marker.timestamp() != null
                && millis.getAsLong() - marker.timestamp() > TopicCompaction.MIN_AGE_MILLIS) {
            sweep.suspectCompaction();
        }
        if (!sweep.partitions().stream().allMatch(partitions::contains)) {
            toPublish.put(progress, sweep.ownEnd());
        }
        return List.of();
    }

    /** Returns the sweeps that need wait no longer. */
    List<IndexSweep> advance(ToLongFunction<TopicPartition> firstUnanswered) {
        byPartition.values().forEach(sweeps -> sweeps.removeIf(PendingSweep::tryEnd));
        byPartition.values().removeIf(List::isEmpty);
        List<PendingSweep> waiting = waiting().toList();
        Map<TopicPartition, CommitMetadata> others = waiting.isEmpty() ? Map.of() : askKafka(waiting);
        Function<TopicPartition, @Nullable CommitMetadata> states = partition -> partitions.contains(partition)
                ? partitions.of(partition).state(firstUnanswered.applyAsLong(partition))
                : others.get(partition);
        List<IndexSweep> started = new ArrayList<>();
        byPartition.values().forEach(sweeps -> startSome(sweeps, states, started));
        return started;
    }

    /** Sweeps that start together share a refresh, so none starts until the last ones have ended. */
    private static void startSome(
            List<PendingSweep> sweeps,
            Function<TopicPartition, @Nullable CommitMetadata> states,
            List<IndexSweep> started) {
        if (sweeps.stream().anyMatch(sweep -> sweep.isStarted() && !sweep.isEmptied())) {
            return;
        }
        int room = MAX_STARTED;
        for (int i = 0; i < sweeps.size() && room > 0; i++) {
            PendingSweep sweep = sweeps.get(i);
            if (!sweep.isStarted() && started.addAll(sweep.start(states))) {
                room--;
            }
        }
    }

    /** Whether to ask for a commit, which inspects the gaps before a sweep and shows other tasks our progress. */
    boolean needsCommit() {
        if (isEmpty() || millis.getAsLong() < nextCommitAt) {
            return false;
        }
        nextCommitAt = millis.getAsLong() + KAFKA_INTERVAL_MILLIS;
        return !toPublish.isEmpty()
                || waiting()
                        .flatMap(sweep -> sweep.partitions().stream())
                        .anyMatch(partition -> partitions.contains(partition)
                                && partitions.of(partition).gaps.lastEnd() > 0);
    }

    /** Notes a commit that the worker is about to make. */
    void committing(PartitionProgress progress, OffsetAndMetadata commit) {
        toPublish.computeIfPresent(
                progress, (unused, end) -> CommitMetadata.of(commit).answered() >= end ? null : end);
    }

    /** The offset of the partition's first marker whose sweep has not ended, or {@code Long.MAX_VALUE}. */
    long firstOffset(PartitionProgress progress) {
        return byPartition.getOrDefault(progress, List.of()).stream()
                .mapToLong(sweep -> sweep.offset)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** Gives up the partition's sweeps. Whoever reads their markers again takes them up. */
    void forget(PartitionProgress progress) {
        byPartition.remove(progress);
        toPublish.remove(progress);
    }

    boolean isEmpty() {
        return byPartition.isEmpty() && toPublish.isEmpty();
    }

    private Stream<PendingSweep> waiting() {
        return byPartition.values().stream().flatMap(List::stream).filter(sweep -> !sweep.isStarted());
    }

    /** Reads other tasks' commits for the partitions that the sweeps wait for, at most twice a second. */
    private Map<TopicPartition, CommitMetadata> askKafka(List<PendingSweep> waiting) {
        WorkerConsumer consumer = partitions.consumer().orElse(null);
        if (consumer == null || millis.getAsLong() < nextLookupAt) {
            return Map.of();
        }
        nextLookupAt = millis.getAsLong() + KAFKA_INTERVAL_MILLIS;
        try {
            waiting.forEach(sweep -> sweep.allowForCompaction(compaction, consumer));
        } catch (TimeoutException e) {
            return Map.of();
        }
        Set<TopicPartition> others = waiting.stream()
                .flatMap(sweep -> sweep.partitions().stream())
                .filter(partition -> !partitions.contains(partition))
                .collect(Collectors.toSet());
        return consumer.committed(others).entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, commit -> CommitMetadata.of(commit.getValue())));
    }
}
