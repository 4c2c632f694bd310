package dev.millrace.sink;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** The task's partitions and their progress. If the runtime hides its consumer, gaps in offsets are not inspected. */
final class AssignedPartitions {
    private final @Nullable WorkerConsumer consumer;
    private final @Nullable GapInspector inspector;
    private final Map<TopicPartition, PartitionProgress> progress = new HashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> lastCommits = new HashMap<>();

    AssignedPartitions(
            @Nullable WorkerConsumer consumer, TopicCompaction compaction, SinkSettings settings, LongSupplier millis) {
        this.consumer = consumer;
        inspector = consumer == null ? null : new GapInspector(consumer, compaction, settings, millis);
    }

    void open(Collection<TopicPartition> assigned) {
        if (consumer == null || inspector == null || assigned.isEmpty()) {
            return;
        }
        Map<TopicPartition, PartitionProgress> opened = new HashMap<>();
        consumer.starts(assigned).forEach((partition, start) -> {
            opened.put(partition, new PartitionProgress(partition, start));
            lastCommits.put(partition, start);
        });
        progress.putAll(opened);
        inspector.inspectStarts(opened);
    }

    void close(Collection<TopicPartition> revoked) {
        for (TopicPartition partition : revoked) {
            lastCommits.remove(partition);
            PartitionProgress closed = progress.remove(partition);
            if (closed != null && inspector != null) {
                inspector.forget(closed);
            }
        }
    }

    /** Notes the offsets that the worker is about to commit. */
    void committing(Map<TopicPartition, OffsetAndMetadata> offsets) {
        offsets.forEach(lastCommits::replace);
    }

    OffsetAndMetadata lastCommit(TopicPartition partition) {
        return lastCommits.getOrDefault(partition, new OffsetAndMetadata(0));
    }

    /** Repeats one partition's last commit, which the broker takes only from a current member of the group. */
    boolean confirmOwnership() {
        return consumer == null
                || lastCommits.entrySet().stream().limit(1).anyMatch(one -> consumer.tryCommit(Map.ofEntries(one)));
    }

    PartitionProgress of(SinkRecord record) {
        return of(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
    }

    PartitionProgress of(TopicPartition partition) {
        return progress.computeIfAbsent(
                partition, unused -> new PartitionProgress(partition, new OffsetAndMetadata(0)));
    }

    boolean contains(TopicPartition partition) {
        return progress.containsKey(partition);
    }

    Collection<PartitionProgress> all() {
        return progress.values();
    }

    /** Inspects the gaps in all partitions, and returns those partitions whose offsets may be committed. */
    Set<TopicPartition> committable() {
        if (inspector != null) {
            return inspector.inspect(progress);
        }
        all().forEach(one -> one.gaps.accountUpTo(one.lastOffset() + 1));
        return progress.keySet();
    }

    Optional<GapInspector> inspector() {
        return Optional.ofNullable(inspector);
    }

    Optional<WorkerConsumer> consumer() {
        return Optional.ofNullable(consumer);
    }
}
