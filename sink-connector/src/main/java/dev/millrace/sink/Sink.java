package dev.millrace.sink;

import dev.millrace.core.MetricsBean;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.cluster.Cluster;
import dev.millrace.sink.flow.Dispatcher;
import dev.millrace.sink.flow.Rejection;
import dev.millrace.sink.flow.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started task. Only the task's thread calls it, and no call blocks for long enough to lose the consumer's group. */
final class Sink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sink.class);
    private static final Duration BRIEFLY = Duration.ofMillis(500);
    private static final Duration BEFORE_LETTING_GO = Duration.ofSeconds(20);
    private static final long NEXT_LOOK_MILLIS = 100;

    private final SinkTaskContext context;
    private final boolean tolerant;
    private final @Nullable ErrantRecordReporter deadLetters;
    private final Tally tally = new Tally();
    private final Partitions partitions;
    private final Lease lease;
    private final Intake intake;
    private final MetricsBean metrics;
    private final SearchClient client;
    private final Dispatcher dispatcher;
    private boolean paused;
    /** Once set, nothing more is committed. */
    private @Nullable RuntimeException failure;

    Sink(String connector, int task, SinkSettings settings, SinkTaskContext context) {
        this.context = context;
        tolerant = settings.tolerant();
        deadLetters = tolerant ? context.errantRecordReporter() : null;
        partitions = new Partitions(WorkerConsumer.of(context));
        lease = new Lease(partitions::confirmOwnership, System::nanoTime);
        intake = new Intake(settings, partitions, tally, deadLetters != null);
        metrics = new MetricsBean("sink", connector, task, new SinkMetrics(tally));
        client = new SearchClient(settings.connection().orElseThrow());
        dispatcher = new Dispatcher(
                connector + "-" + task, settings.limits(), new Cluster(client, tally, lease::deadline), tally);
    }

    void open(Collection<TopicPartition> assigned) {
        dispatcher.takeOver();
        failingForGood(() -> partitions.open(assigned));
        // Connect pauses again what was paused before a rebalance, although the work that waited is gone.
        context.resume(assigned.toArray(TopicPartition[]::new));
    }

    void put(Collection<SinkRecord> records) {
        failingForGood(() -> {
            dispatcher.throwIfFailed();
            if (!records.isEmpty() || !dispatcher.isIdle()) {
                lease.renewIfDue();
            }
            List<Rejection> rejections = new ArrayList<>();
            dispatcher.submit(intake.take(records, rejections));
            rejections.addAll(dispatcher.takeRejections());
            rejections.forEach(this::reject);
            throttle(dispatcher.awaitRoom(BRIEFLY));
        });
        if (paused || !dispatcher.isIdle()) {
            // An idle worker would not call again before its next commit.
            context.timeout(NEXT_LOOK_MILLIS);
        }
    }

    /** No offset passes a record that the cluster has not acknowledged. */
    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        if (failure != null) {
            return Map.of();
        }
        dispatcher.drain(BRIEFLY);
        try {
            Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumed);
            offsets.keySet().retainAll(partitions.unbroken(consumed.keySet()));
            offsets.replaceAll((partition, reached) ->
                    partitions.of(partition).commit(reached.offset(), dispatcher.firstUnfinished(partition)));
            partitions.committing(offsets);
            return offsets;
        } catch (ConnectException e) {
            // Thrown from here, it would only make the worker rewind.
            failure = e;
            context.timeout(NEXT_LOOK_MILLIS);
            return Map.of();
        }
    }

    void revoke(Collection<TopicPartition> revoked) {
        dispatcher.revoke(revoked, BEFORE_LETTING_GO);
        partitions.close(revoked);
    }

    @Override
    public void close() {
        dispatcher.close();
        client.close();
        metrics.close();
    }

    private void failingForGood(Runnable step) {
        if (failure != null) {
            throw failure;
        }
        try {
            step.run();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The worker awaits every report before it commits.
    private void reject(Rejection rejection) {
        if (!tolerant) {
            dispatcher.drain(BEFORE_LETTING_GO);
            throw new DataException(rejection.message()
                    + " Mend the cause and restart the task, or set errors.tolerance=all with a dead-letter queue.");
        }
        tally.deadLettered.increment();
        SinkRecord record = rejection.receipt().record();
        if (deadLetters == null || record == null) {
            LOG.warn("{} It is dropped, since no dead-letter queue is set.", rejection.message());
        } else {
            deadLetters.report(record, new DataException(rejection.message()));
        }
    }

    /** Pauses again each time, since a rebalance may have brought partitions that are not paused. */
    private void throttle(boolean hasRoom) {
        if (!hasRoom) {
            context.pause(context.assignment().toArray(TopicPartition[]::new));
        } else if (paused) {
            context.resume(context.assignment().toArray(TopicPartition[]::new));
        }
        paused = !hasRoom;
    }
}
