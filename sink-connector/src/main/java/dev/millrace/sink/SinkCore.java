package dev.millrace.sink;

import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RejectedRecord;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.WorkQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a task's records, and decides what is written, swept and committed. It has no thread or socket of its own, so
 * a simulation can drive it. For the task's thread.
 */
final class SinkCore {
    private static final Logger LOG = LoggerFactory.getLogger(SinkCore.class);
    /** How often sweeps and problems are looked after while records flow. */
    private static final long CHORE_INTERVAL_MILLIS = 50;

    final AssignedPartitions partitions;

    private final SinkTaskContext context;
    private final boolean isTolerant;
    private final @Nullable ErrantRecordReporter deadLetters;
    private final WorkQueue queue;
    private final SinkCounters tally;
    private final LongSupplier millis;
    private final PendingSweeps sweeps;
    private final RecordProcessor intake;
    private final ProblemReporter problems;
    private long nextChoresAt;

    SinkCore(
            SinkSettings settings,
            SinkTaskContext context,
            AssignedPartitions partitions,
            TopicCompaction compaction,
            DocumentStore store,
            WorkQueue queue,
            SinkCounters tally,
            LongSupplier millis) {
        this.context = context;
        this.partitions = partitions;
        this.queue = queue;
        this.tally = tally;
        this.millis = millis;
        isTolerant = settings.tolerance().isTolerant();
        deadLetters = isTolerant ? context.errantRecordReporter() : null;
        sweeps = new PendingSweeps(partitions, compaction, millis);
        intake = new RecordProcessor(
                settings, partitions, sweeps, write -> hasNoDocuments(write, compaction, store), tally);
        problems = new ProblemReporter(partitions, tally);
    }

    void put(Collection<SinkRecord> records) {
        long now = millis.getAsLong();
        List<RejectedRecord> rejections = new ArrayList<>();
        queue.submit(intake.take(records, deadLetters != null, now, rejections));
        rejections.addAll(queue.takeRejections());
        rejections.forEach(this::reject);
        if (now >= nextChoresAt || records.isEmpty()) {
            nextChoresAt = now + CHORE_INTERVAL_MILLIS;
            partitions.inspector().ifPresent(GapInspector::stopAtLoss);
            queue.submit(sweeps.advance(queue::firstUnanswered));
            boolean problemsChanged = problems.update(queue.troubles(), now);
            if (sweeps.takeCommitWish() || problemsChanged) {
                context.requestCommit();
            }
        }
    }

    /** No offset passes a record that the cluster has not acknowledged, or a marker whose sweep has not ended. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumed);
        offsets.keySet().retainAll(partitions.committable());
        offsets.replaceAll((partition, reached) -> {
            PartitionProgress progress = partitions.of(partition);
            OffsetAndMetadata commit = progress.commit(
                    reached.offset(),
                    Math.min(queue.firstUnfinished(partition), sweeps.firstOffset(progress)),
                    queue.firstUnanswered(partition),
                    problems.of(partition));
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

    /** Whether only new records can give it more to do. */
    boolean isIdle() {
        return queue.isIdle()
                && sweeps.isEmpty()
                && partitions.inspector().filter(GapInspector::hasLosses).isEmpty();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The worker awaits every report before it commits.
    private void reject(RejectedRecord rejection) {
        partitions.of(rejection.receipt().partition()).noteRejection(rejection);
        if (!isTolerant) {
            return; // It is kept, and reported for as long as it is.
        }
        tally.deadLettered.increment();
        SinkRecord record = rejection.receipt().record();
        if (deadLetters == null || record == null) {
            LOG.warn("{} It is dropped, since no dead-letter queue is set.", rejection.message());
        } else {
            deadLetters.report(record, new DataException(rejection.message()));
        }
    }

    /** Only on a compacted topic does the answer matter. In doubt, there are documents. */
    private static boolean hasNoDocuments(RowWrite write, TopicCompaction compaction, DocumentStore store) {
        TopicPartition partition = write.receipt().partition();
        List<IndexSweep.Span> itsOwn =
                List.of(new IndexSweep.Span(partition.partition(), partition.partition(), Long.MAX_VALUE));
        try {
            return compaction.tombstoneMillis(partition.topic()).isEmpty()
                    || store.count(write.destination(), itsOwn) == 0;
        } catch (RequestFailedException | TimeoutException e) {
            return false;
        }
    }
}
