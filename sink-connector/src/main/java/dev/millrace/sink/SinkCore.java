package dev.millrace.sink;

import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.RejectedRecord;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WriteScheduler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes a task's records, and decides what is written, swept and committed. It has no thread or socket of its own, so a
 * simulation can drive it. Only the task's thread calls it.
 */
final class SinkCore {
    /** How often sweeps and problems are looked after while records flow. */
    private static final long UPKEEP_INTERVAL_MILLIS = 50;

    final AssignedPartitions partitions;

    private final SinkTaskContext context;
    private final boolean isTolerant;
    private final boolean failsAtRejection;
    private final @Nullable ErrantRecordReporter deadLetters;
    private final DocumentStore store;
    private final WriteScheduler scheduler;
    private final SinkMetrics metrics;
    private final LongSupplier millis;
    private final PendingSweeps sweeps;
    private final RecordProcessor processor;
    private final ProblemReporter problems;
    private long nextUpkeepAt;

    SinkCore(
            SinkSettings settings,
            SinkTaskContext context,
            AssignedPartitions partitions,
            TopicCompaction compaction,
            DocumentStore store,
            WriteScheduler scheduler,
            SinkMetrics metrics,
            LongSupplier millis) {
        this.context = context;
        this.partitions = partitions;
        this.store = store;
        this.scheduler = scheduler;
        this.metrics = metrics;
        this.millis = millis;
        isTolerant = settings.tolerance().isTolerant();
        failsAtRejection = settings.failsAtRejection();
        deadLetters = isTolerant ? context.errantRecordReporter() : null;
        sweeps = new PendingSweeps(partitions, compaction, millis);
        processor = new RecordProcessor(settings, partitions, sweeps, compaction, store, metrics);
        problems = new ProblemReporter(partitions, metrics);
    }

    void put(Collection<SinkRecord> records) {
        long now = millis.getAsLong();
        List<RejectedRecord> rejections = new ArrayList<>();
        scheduler.submit(processor.take(records, deadLetters != null, now, rejections));
        rejections.addAll(scheduler.takeRejections());
        rejections.forEach(this::reject);
        if (now >= nextUpkeepAt || records.isEmpty()) {
            nextUpkeepAt = now + UPKEEP_INTERVAL_MILLIS;
            partitions.inspector().ifPresent(GapInspector::stopAtLoss);
            scheduler.submit(sweeps.advance(scheduler::firstUnanswered));
            boolean problemsChanged = problems.update(scheduler.troubles(), store.notices(), now);
            if (failsAtRejection) {
                problems.throwIfRejected(scheduler.troubles());
            }
            if (sweeps.needsCommit() || problemsChanged) {
                context.requestCommit();
            }
        }
    }

    /** No offset passes a record that the cluster has not acknowledged, or a marker whose sweep has not ended. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumed);
        Set<TopicPartition> committable = partitions.committable();
        offsets.replaceAll((partition, reached) -> {
            if (!committable.contains(partition)) {
                // For a partition that is left out, the worker would commit where it began, without our metadata.
                return partitions.lastCommit(partition);
            }
            PartitionProgress progress = partitions.of(partition);
            OffsetAndMetadata commit = partitions.commit(
                    progress,
                    reached.offset(),
                    Math.min(scheduler.firstUnfinished(partition), sweeps.firstOffset(progress)),
                    scheduler.firstUnanswered(partition),
                    problems.of(partition),
                    millis.getAsLong());
            sweeps.committing(progress, commit);
            return commit;
        });
        partitions.committing(offsets);
        return offsets;
    }

    void close(Collection<TopicPartition> revoked) {
        revoked.forEach(partition -> sweeps.forget(partitions.of(partition)));
        partitions.close(revoked);
    }

    /** Whether nothing is left to do until new records arrive. */
    boolean isIdle() {
        return scheduler.isIdle()
                && sweeps.isEmpty()
                && partitions.inspector().filter(GapInspector::hasLosses).isEmpty();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The worker awaits every report before it commits.
    private void reject(RejectedRecord rejection) {
        partitions.of(rejection.recordRef().partition()).noteRejection(rejection);
        if (!isTolerant) {
            problems.noteKept(rejection, millis.getAsLong());
            return;
        }
        metrics.add(SinkMetric.DEAD_LETTERED, 1);
        SinkRecord record = rejection.recordRef().record();
        problems.notePassedOver(rejection, deadLetters != null && record != null, millis.getAsLong());
        if (deadLetters != null && record != null) {
            deadLetters.report(record, new DataException(rejection.message()));
        }
    }
}
