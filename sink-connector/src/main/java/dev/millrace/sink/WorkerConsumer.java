package dev.millrace.sink;

import dev.millrace.core.WorkerClients;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The consumer that feeds the task. Connect's API tells a task neither its committed offsets nor where a log begins, so
 * the sink finds the worker's consumer by reflection. Each call gives up after a few seconds, and then returns nothing.
 */
final class WorkerConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerConsumer.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration DEFAULT_SESSION = Duration.ofSeconds(45);

    private final Consumer<?, ?> consumer;

    WorkerConsumer(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    /** Returns null if the runtime hides the consumer and {@code isRequired} is false. */
    static @Nullable WorkerConsumer of(SinkTaskContext context, boolean isRequired) {
        try {
            return new WorkerConsumer((Consumer<?, ?>) field(context, "consumer"));
        } catch (ReflectiveOperationException e) {
            String problem = "This runtime hides its consumer. So the sink cannot notice records that Kafka deleted"
                    + " before it read them, nor that a frozen task was replaced, and a sweep cannot wait for other"
                    + " tasks.";
            if (isRequired) {
                throw new ConnectException(
                        problem + " To run it all the same, set " + SinkSettings.ON_LOST_RECORDS + " to warn.", e);
            }
            LOG.warn(problem);
            return null;
        }
    }

    /** Returns the consumer's settings, from the worker's own and from the connector's overrides. */
    static Map<String, Object> settings(SinkTaskContext context) throws ReflectiveOperationException {
        AbstractConfig worker = (AbstractConfig) field(field(context, "sinkTask"), "workerConfig");
        return WorkerClients.settings("consumer", worker.originals(), context.configs());
    }

    /** A runtime that hides the setting is taken to have Kafka's default. */
    static Duration sessionTimeout(SinkTaskContext context) {
        try {
            Object millis = settings(context).get("session.timeout.ms");
            return millis == null
                    ? DEFAULT_SESSION
                    : Duration.ofMillis(Long.parseLong(millis.toString().strip()));
        } catch (ReflectiveOperationException e) {
            return DEFAULT_SESSION;
        }
    }

    private static Object field(Object holder, String name) throws ReflectiveOperationException {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(holder);
    }

    /** Returns where partitions that were just assigned start. This call waits as long as the worker would. */
    Map<TopicPartition, OffsetAndMetadata> starts(Collection<TopicPartition> partitions) {
        var starts = new HashMap<>(deferringWakeup(() -> consumer.committed(Set.copyOf(partitions))));
        starts.values().removeIf(Objects::isNull);
        List<TopicPartition> fresh = partitions.stream()
                .filter(partition -> !starts.containsKey(partition))
                .toList();
        if (!fresh.isEmpty()) {
            deferringWakeup(() -> consumer.beginningOffsets(fresh)).forEach((partition, beginning) -> {
                long position = deferringWakeup(() -> consumer.position(partition));
                // A sink needs its topics from offset 0, unless auto.offset.reset tells it to pass over what is there.
                starts.put(partition, new OffsetAndMetadata(position > beginning ? position : 0));
            });
        }
        return starts;
    }

    /** Returns the commits of any of the group's partitions. Those without a commit are left out. */
    Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
        return ask(partitions, () -> consumer.committed(partitions, TIMEOUT));
    }

    Map<TopicPartition, Long> beginnings(Set<TopicPartition> partitions) {
        return ask(partitions, () -> consumer.beginningOffsets(partitions, TIMEOUT));
    }

    Map<TopicPartition, Long> ends(Set<TopicPartition> partitions) {
        return ask(partitions, () -> consumer.endOffsets(partitions, TIMEOUT));
    }

    /** The position is negative while the consumer is still seeking, or if the partition is no longer assigned. */
    long position(TopicPartition partition) {
        try {
            return deferringWakeup(() -> consumer.position(partition, Duration.ZERO));
        } catch (TimeoutException | IllegalStateException e) {
            return -1;
        }
    }

    /** Returns those read to their end. The consumer's own lag will not do: asking for a beginning spoils it. */
    Set<TopicPartition> atEnd(Set<TopicPartition> partitions) {
        Map<TopicPartition, Long> ends = ends(partitions);
        ends.entrySet().removeIf(end -> position(end.getKey()) < end.getValue());
        return ends.keySet();
    }

    /** The broker takes a commit only from a current member of the group. */
    boolean tryCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        try {
            return deferringWakeup(() -> {
                consumer.commitSync(offsets, TIMEOUT);
                return true;
            });
        } catch (KafkaException e) {
            LOG.debug("Kafka did not take the commit", e);
            return false;
        }
    }

    private <T> Map<TopicPartition, T> ask(Set<TopicPartition> partitions, Supplier<Map<TopicPartition, T>> call) {
        try {
            Map<TopicPartition, T> answers = new HashMap<>(partitions.isEmpty() ? Map.of() : deferringWakeup(call));
            answers.values().removeIf(Objects::isNull);
            return answers;
        } catch (TimeoutException e) {
            LOG.warn("Kafka did not answer a question about {}. The sink will ask again.", partitions);
            return Map.of();
        }
    }

    /** The worker wakes its consumer to pause or stop the task. That must reach the worker's own next call. */
    private <T> T deferringWakeup(Supplier<T> call) {
        try {
            return call.get();
        } catch (WakeupException e) {
            try {
                return deferringWakeup(call);
            } finally {
                consumer.wakeup();
            }
        }
    }
}
