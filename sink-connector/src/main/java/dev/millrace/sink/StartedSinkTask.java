package dev.millrace.sink;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.MetricsBean;
import dev.millrace.core.Origin;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.api.SinkContract;
import dev.millrace.sink.cluster.ClusterProbe;
import dev.millrace.sink.cluster.ElasticsearchStore;
import dev.millrace.sink.flow.PartitionTrouble;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteScheduler;
import dev.millrace.sink.flow.WriterPool;
import dev.millrace.sink.route.EventRouter;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** A started task. Only the task's thread calls it, and no call blocks for long enough to lose the consumer's group. */
final class StartedSinkTask implements AutoCloseable {
    private static final Duration SHORT_WAIT = Duration.ofMillis(500);
    private static final Duration REVOKE_WAIT = Duration.ofSeconds(20);
    private static final long POLL_TIMEOUT_MILLIS = 100;
    private static final long PROMPT_TIMEOUT_MILLIS = 25;
    private static final long NOTICE_TIMEOUT_MILLIS = 500;

    private final SinkTaskContext context;
    private final TopicConfigs topics;
    private final WriteFence fence;
    private final MetricsBean bean;
    private final SearchClient client;
    private final ClusterProbe probe;
    private final ElasticsearchStore store;
    private final EventRouter router;
    private final WriteScheduler scheduler;
    private final WriterPool writers;
    private final SinkCore core;
    private final Set<TopicPartition> paused = new HashSet<>();
    private final PromptCommits promptCommits = new PromptCommits();
    private boolean isWatching;
    /** The dead-letter topic until its retention has been seen to, and otherwise empty. */
    private String uncheckedTopic;
    /** After a failure, nothing more is committed. */
    private @Nullable RuntimeException failure;

    StartedSinkTask(SinkSettings settings, SinkTaskContext context) {
        this.context = context;
        ErrorTolerance task = settings.tolerance();
        topics = new TopicConfigs(context);
        uncheckedTopic = task.isTolerant() ? settings.problems().raw(SinkContract.DEAD_LETTER_TOPIC) : "";
        AssignedPartitions partitions = new AssignedPartitions(
                WorkerConsumer.of(context, settings.stopsAtLoss()), topics, settings, System::currentTimeMillis);
        fence = new WriteFence(partitions::confirmOwnership, WorkerConsumer.sessionTimeout(context), System::nanoTime);
        SinkMetrics metrics = new SinkMetrics();
        bean = new MetricsBean("sink", task.connector(), task.task(), metrics);
        client = new SearchClient(settings.connection().orElseThrow());
        store = new ElasticsearchStore(client, metrics);
        router = new EventRouter(settings.targets());
        scheduler = new WriteScheduler(settings.limits(), !task.isTolerant(), metrics, new Random());
        String name = task.connector() + "-" + task.task();
        writers = new WriterPool(name, settings.limits().inFlight(), scheduler, store, fence, metrics);
        core = new SinkCore(
                settings, context, partitions, topics, store, scheduler, metrics, System::currentTimeMillis);
        probe = new ClusterProbe(client, settings.connection().orElseThrow(), metrics);
    }

    void open(Collection<TopicPartition> assigned) {
        writers.forgetRowLocations();
        runOrFailForGood(() -> core.partitions.open(assigned).forEach(context::offset));
        examineIndices(assigned);
        // The worker creates that topic just before the task starts, when the brokers may not know of it yet.
        if (!uncheckedTopic.isEmpty()) {
            topics.keepDeadLetters(uncheckedTopic);
            uncheckedTopic = "";
        }
        // Connect pauses again what was paused before a rebalance, although the work that waited is gone.
        context.resume(assigned.toArray(TopicPartition[]::new));
        context.timeout(POLL_TIMEOUT_MILLIS);
    }

    void put(Collection<SinkRecord> records) {
        runOrFailForGood(() -> {
            writers.throwIfFailed();
            if (!records.isEmpty() || !core.isIdle()) {
                fence.renewIfDue();
            }
            // This is read first, so that the task is called once more after the last notice has gone.
            isWatching = store.isWatching();
            core.put(records);
            throttle(writers.await(scheduler::hasRoom, SHORT_WAIT));
        });
        promptCommits.note(records);
        if (promptCommits.request(steadyMillis())) {
            context.requestCommit();
        }
        if (promptCommits.isOwed()) {
            context.timeout(PROMPT_TIMEOUT_MILLIS);
        } else if (!paused.isEmpty() || !core.isIdle()) {
            // An idle worker would not call again before its next commit.
            context.timeout(POLL_TIMEOUT_MILLIS);
        } else if (isWatching || store.isWatching()) {
            context.timeout(NOTICE_TIMEOUT_MILLIS);
        }
    }

    Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        if (failure != null) {
            return Map.of();
        }
        Duration wait = promptCommits.isRequested() ? Duration.ZERO : SHORT_WAIT;
        boolean coversAll = writers.await(() -> scheduler.flowingBytes() == 0, wait);
        promptCommits.committing(coversAll, consumed.size(), steadyMillis());
        try {
            Map<TopicPartition, OffsetAndMetadata> offsets = core.committable(consumed);
            if (!core.isIdle() && !promptCommits.isOwed()) {
                context.timeout(POLL_TIMEOUT_MILLIS);
            }
            return offsets;
        } catch (ConnectException e) {
            // An exception from here would only make the worker rewind, so the next put throws it.
            failure = e;
            context.timeout(POLL_TIMEOUT_MILLIS);
            return Map.of();
        }
    }

    void revoke(Collection<TopicPartition> revoked) {
        revoked.forEach(scheduler::revoke);
        // No request for these partitions should land after those of their next owner.
        writers.await(() -> !scheduler.hasRevokedWorkInFlight(), REVOKE_WAIT);
        core.close(revoked);
        revoked.forEach(paused::remove);
    }

    @Override
    public void close() {
        writers.close();
        store.close();
        probe.close();
        client.close();
        topics.close();
        bean.close();
    }

    /** The settings may have changed, or a rebuild may be unfinished, although no record is on its way. */
    private void examineIndices(Collection<TopicPartition> assigned) {
        Set<List<Object>> seen = new HashSet<>();
        for (TopicPartition partition : assigned) {
            for (Origin origin : core.partitions.of(partition).tables.likelyOrigins()) {
                try {
                    if (seen.add(List.of(partition.topic(), origin))) {
                        router.routes(partition.topic(), origin)
                                .forEach(route ->
                                        store.examine(partition.topic(), route.destination(), route.declaredShape()));
                    }
                } catch (DataException e) {
                    // The table has no legal index name, which its first record reports.
                }
            }
        }
    }

    private static long steadyMillis() {
        return System.nanoTime() / 1_000_000;
    }

    private void runOrFailForGood(Runnable step) {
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

    /** Pauses all partitions while the buffer is full, and otherwise only those whose index is blocked. */
    private void throttle(boolean hasRoom) {
        Map<TopicPartition, PartitionTrouble> troubles = scheduler.troubles();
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
