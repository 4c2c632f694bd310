package dev.millrace.sink;

import static java.util.stream.Collectors.toMap;

import dev.millrace.sink.flow.BulkWriter;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WorkBatch;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteScheduler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** One task of the sink's real classes, with the worker and the consumer around it, and a step at a time in place of threads. */
public final class ModelSinkTask {
    private final Map<TopicPartition, List<SinkRecord>> logs;
    private final Map<TopicPartition, OffsetAndMetadata> group;
    private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
    private final Random random;
    private final LongSupplier millis;
    private final WriteScheduler scheduler;
    private final BulkWriter writer;
    private final SinkCore core;
    private final List<WorkBatch> taken = new ArrayList<>();

    /** {@code group} holds the commits of all tasks. */
    public ModelSinkTask(
            Map<TopicPartition, List<SinkRecord>> logs,
            Map<TopicPartition, OffsetAndMetadata> group,
            DocumentStore store,
            boolean isTolerant,
            Random random,
            LongSupplier millis) {
        this.logs = logs;
        this.group = group;
        this.random = random;
        this.millis = millis;
        SinkSettings settings = SinkSettings.parse(Map.of(
                "errors.tolerance", isTolerant ? "all" : "none",
                "batch.size", "3",
                "retry.backoff.max.ms", "500"));
        SinkMetrics metrics = new SinkMetrics();
        scheduler = new WriteScheduler(settings.limits(), !isTolerant, metrics, random);
        writer = new BulkWriter(store, metrics, random.nextInt(20));
        TopicCompaction none = topic -> OptionalLong.empty();
        AssignedPartitions partitions =
                new AssignedPartitions(new WorkerConsumer(new ModelConsumer()), none, settings, millis);
        // It has no dead-letter queue, and the simulation decides when to commit.
        SinkTaskContext context = (SinkTaskContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SinkTaskContext.class},
                (proxy, method, arguments) -> null);
        core = new SinkCore(settings, context, partitions, none, store, scheduler, metrics, millis);
    }

    /** With {@code replays}, the worker goes back to the offsets that the task asks for. */
    public void assign(TopicPartition partition, boolean replays) {
        if (positions.putIfAbsent(
                        partition,
                        group.containsKey(partition) ? group.get(partition).offset() : 0)
                == null) {
            writer.forgetRecentWrites();
            Map<TopicPartition, Long> rewinds = core.partitions.open(Set.of(partition));
            positions.putAll(replays ? rewinds : Map.of());
        }
    }

    /** A rebalance takes all partitions away. It waits for the requests that are under way. */
    public void revokeAll() {
        positions.keySet().forEach(scheduler::revoke);
        taken.forEach(job -> scheduler.finish(job, writer.run(job, WriteFence.UNFENCED), millis.getAsLong()));
        taken.clear();
        core.close(positions.keySet());
        positions.clear();
    }

    /** Reads on in one partition. The worker passes over the records that a transform {@code fails} on. */
    public void read(TopicPartition partition, int most, Predicate<SinkRecord> fails) {
        List<SinkRecord> log = logs.get(partition);
        int from = positions.get(partition).intValue();
        int to = Math.min(log.size(), from + most);
        positions.put(partition, (long) to);
        core.put(log.subList(from, to).stream().filter(fails.negate()).toList());
    }

    /** Starts the jobs that are due, and runs some of those that have started, in any order. */
    public void write() {
        for (WorkBatch job; (job = scheduler.take(millis.getAsLong())) != null; ) {
            taken.add(job);
        }
        for (int count = random.nextInt(taken.size() + 1); count > 0; count--) {
            WorkBatch job = taken.remove(random.nextInt(taken.size()));
            scheduler.finish(job, writer.run(job, WriteFence.UNFENCED), millis.getAsLong());
        }
    }

    public void commit() {
        core.put(List.of());
        group.putAll(core.committable(positions.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, one -> new OffsetAndMetadata(one.getValue())))));
    }

    private final class ModelConsumer extends MockConsumer<byte[], byte[]> {
        ModelConsumer() {
            super(OffsetResetStrategy.EARLIEST);
        }

        @Override
        public Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
            return partitions.stream().filter(group::containsKey).collect(toMap(one -> one, group::get));
        }

        @Override
        public Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions) {
            return partitions.stream().collect(toMap(one -> one, one -> 0L));
        }

        @Override
        public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions) {
            return partitions.stream()
                    .collect(toMap(one -> one, one -> (long) logs.get(one).size()));
        }

        @Override
        public long position(TopicPartition partition) {
            return positions.get(partition);
        }
    }
}
