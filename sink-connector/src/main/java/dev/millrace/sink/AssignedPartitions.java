package dev.millrace.sink;

import dev.millrace.core.ErrorTolerance;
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
    private final SkippedDocumentPool pool = new SkippedDocumentPool();
    private final SinkSettings settings;

    /** The passes of partitions that a rebalance has just taken, and may give straight back. */
    private final Map<TopicPartition, Revoked> revokedPasses = new HashMap<>();

    private record Revoked(String lastMetadata, SkippingPasses passes) {}

    AssignedPartitions(
            @Nullable WorkerConsumer consumer, TopicCompaction compaction, SinkSettings settings, LongSupplier millis) {
        this.consumer = consumer;
        this.settings = settings;
        inspector = consumer == null ? null : new GapInspector(consumer, compaction, settings, millis);
    }

    /** Returns the partitions that must be read from before their commit, each with the offset. */
    Map<TopicPartition, Long> open(Collection<TopicPartition> assigned) {
        Map<TopicPartition, Long> rewinds = new HashMap<>();
        if (consumer == null || inspector == null || assigned.isEmpty()) {
            return rewinds;
        }
        Map<TopicPartition, PartitionProgress> opened = new HashMap<>();
        consumer.starts(assigned).forEach((partition, start) -> {
            PartitionProgress one = resume(partition, start);
            opened.put(partition, one);
            if (one.replay != null) {
                rewinds.put(partition, one.replay.from());
            }
            // The worker takes no commit beyond the record that it has reached.
            lastCommits.put(
                    partition,
                    new OffsetAndMetadata(rewinds.getOrDefault(partition, start.offset()), start.metadata()));
        });
        progress.putAll(opened);
        inspector.inspectStarts(opened);
        return rewinds;
    }

    /** Ends a replay. If it may have lacked some of the records, the sweep of its pass is held. */
    void endReplay(PartitionProgress one, PassReplay replay) {
        one.replay = null;
        long failures = settings.tolerance().skippedRecords();
        if (beginning(one.partition) > replay.from()
                || failures == ErrorTolerance.UNKNOWN
                || failures != replay.failuresBefore()) {
            one.gaps.miss(replay.to());
        }
    }

    /** Returns the commit of a partition whose records the worker has delivered up to {@code consumed}. */
    OffsetAndMetadata commit(
            PartitionProgress one,
            long consumed,
            long firstUnfinished,
            long firstUnanswered,
            String problem,
            long now) {
        if (one.replay != null && consumed >= one.replay.to()) {
            endReplay(one, one.replay);
        }
        return one.commit(consumed, firstUnfinished, firstUnanswered, problem, settings.documentSettings(), now);
    }

    void close(Collection<TopicPartition> revoked) {
        for (TopicPartition partition : revoked) {
            OffsetAndMetadata last = lastCommits.remove(partition);
            PartitionProgress closed = progress.remove(partition);
            if (closed != null) {
                keepPasses(closed, last);
            }
            if (closed != null && inspector != null) {
                inspector.forget(closed);
            }
        }
    }

    /** Notes the offsets that the worker is about to commit. */
    void committing(Map<TopicPartition, OffsetAndMetadata> offsets) {
        offsets.forEach(lastCommits::replace);
        revokedPasses.values().forEach(revoked -> revoked.passes.release());
        revokedPasses.clear();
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
        return progress.computeIfAbsent(partition, unused -> resume(partition, new OffsetAndMetadata(0)));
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

    private PartitionProgress resume(TopicPartition partition, OffsetAndMetadata start) {
        SkippingPasses.Saved saved = CommitMetadata.of(start).skipping();
        Revoked revoked = revokedPasses.get(partition);
        if (revoked != null && start.offset() == saved.finished() && revoked.lastMetadata.equals(start.metadata())) {
            revokedPasses.remove(partition);
            revoked.passes.rewind(start.offset());
            return new PartitionProgress(partition, start, revoked.passes);
        }
        PartitionProgress one = new PartitionProgress(partition, start, new SkippingPasses(pool, saved));
        long from = Math.min(saved.replayFrom(), start.offset());
        if (from < saved.finished()) {
            // Under other settings, the records would lead to other documents than were skipped.
            if (beginning(partition) > from || saved.settings() != settings.documentSettings()) {
                one.gaps.miss(saved.finished());
                from = saved.finished();
            }
            one.replay =
                    new PassReplay(from, saved.finished(), settings.tolerance().skippedRecords(), new HashMap<>());
        }
        return one;
    }

    /** If Kafka does not answer, any record may be gone. */
    private long beginning(TopicPartition partition) {
        return consumer()
                .map(kafka -> kafka.beginnings(Set.of(partition)).get(partition))
                .orElse(Long.MAX_VALUE);
    }

    /** The passes are whole only if every record before the last commit has been looked up. */
    private void keepPasses(PartitionProgress closed, @Nullable OffsetAndMetadata last) {
        if (last == null || closed.replay != null || CommitMetadata.of(last).answered() < last.offset()) {
            closed.passes.release();
            return;
        }
        Revoked earlier = revokedPasses.put(closed.partition, new Revoked(last.metadata(), closed.passes));
        if (earlier != null) {
            earlier.passes.release();
        }
    }
}
