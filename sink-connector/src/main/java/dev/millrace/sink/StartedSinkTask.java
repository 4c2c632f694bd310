package dev.millrace.sink;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.MetricsBean;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.cluster.ElasticsearchStore;
import dev.millrace.sink.flow.PartitionTrouble;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.WriterPool;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** A started task. Only the task's thread calls it, and no call blocks for long enough to lose the consumer's group. */
final class StartedSinkTask implements AutoCloseable {

    private static final Duration BRIEFLY = Duration.ofMillis(500);
    private static final Duration BEFORE_LETTING_GO = Duration.ofSeconds(20);
    private static final long NEXT_LOOK_MILLIS = 100;

    private final SinkTaskContext context;
    private final SinkCounters tally = new SinkCounters();
    private final TopicConfigs topics;
    private final OwnershipLease lease;
    private final MetricsBean metrics;
    private final SearchClient client;
    private final WriterPool dispatcher;
    private final SinkCore core;
    private final Set<TopicPartition> paused = new HashSet<>();
    /** Once set, nothing more is committed. */
    private @Nullable RuntimeException failure;

    StartedSinkTask(SinkSettings settings, SinkTaskContext context) {
        this.context = context;
        ErrorTolerance task = settings.tolerance();
        topics = new TopicConfigs(context);
        AssignedPartitions partitions = new AssignedPartitions(
                WorkerConsumer.of(context, settings.stopsAtLoss()), topics, settings, System::currentTimeMillis);
        lease = new OwnershipLease(partitions::confirmOwnership, System::nanoTime);
        metrics = new MetricsBean("sink", task.connector(), task.task(), new SinkMetrics(tally));
        client = new SearchClient(settings.connection().orElseThrow());
        ElasticsearchStore cluster = new ElasticsearchStore(client, tally, lease::deadline);
        dispatcher = new WriterPool(
                task.connector() + "-" + task.task(), settings.limits(), !task.isTolerant(), cluster, tally);
        core = new SinkCore(
                settings, context, partitions, topics, cluster, dispatcher, tally, System::currentTimeMillis);
    }

    void open(Collection<TopicPartition> assigned) {
        dispatcher.takeOver();
        failingForGood(() -> core.partitions.open(assigned));
        // Connect pauses again what was paused before a rebalance, although the work that waited is gone.
        context.resume(assigned.toArray(TopicPartition[]::new));
        context.timeout(NEXT_LOOK_MILLIS);
    }

    void put(Collection<SinkRecord> records) {
        failingForGood(() -> {
            dispatcher.throwIfFailed();
            if (!records.isEmpty() || !core.isIdle()) {
                lease.renewIfDue();
            }
            core.put(records);
            throttle(dispatcher.awaitRoom(BRIEFLY));
        });
        if (!paused.isEmpty() || !core.isIdle()) {
            // An idle worker would not call again before its next commit.
            context.timeout(NEXT_LOOK_MILLIS);
        }
    }

    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        if (failure != null) {
            return Map.of();
        }
        dispatcher.drain(BRIEFLY);
        try {
            Map<TopicPartition, OffsetAndMetadata> offsets = core.committable(consumed);
            if (!core.isIdle()) {
                context.timeout(NEXT_LOOK_MILLIS);
            }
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
        core.close(revoked);
        revoked.forEach(paused::remove);
    }

    @Override
    public void close() {
        dispatcher.close();
        client.close();
        topics.close();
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

    /** Without room all partitions wait, and otherwise only those whose index is in trouble. */
    private void throttle(boolean hasRoom) {
        Map<TopicPartition, PartitionTrouble> troubles = dispatcher.troubles();
        if (hasRoom && troubles.isEmpty() && paused.isEmpty()) {
            return;
        }
        Set<TopicPartition> waiting = new HashSet<>(context.assignment());
        waiting.removeIf(partition -> hasRoom
                && !(troubles.containsKey(partition) && troubles.get(partition).isPaused()));
        context.resume(paused.stream()
                .filter(partition -> !waiting.contains(partition))
                .toArray(TopicPartition[]::new));
        context.pause(waiting.stream()
                .filter(partition -> !paused.contains(partition))
                .toArray(TopicPartition[]::new));
        paused.clear();
        paused.addAll(waiting);
    }
}
