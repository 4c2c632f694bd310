package dev.millrace.sink;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The task's partitions. It notices when Kafka has deleted records that the sink had not read, which Connect skips. */
final class Partitions {
    private static final Logger LOG = LoggerFactory.getLogger(Partitions.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final @Nullable Consumer<?, ?> consumer;
    private final Map<TopicPartition, Progress> progress = new HashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> lastCommits = new HashMap<>();

    /** Without a consumer to ask, each partition starts from what it is given first. */
    Partitions(@Nullable Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    void open(Collection<TopicPartition> assigned) {
        if (consumer == null || assigned.isEmpty()) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> committed =
                undisturbed(consumer, () -> consumer.committed(Set.copyOf(assigned)));
        Set<TopicPartition> resumed = new HashSet<>();
        for (TopicPartition partition : assigned) {
            OffsetAndMetadata start = committed.get(partition);
            if (start == null) {
                start = new OffsetAndMetadata(undisturbed(consumer, () -> consumer.position(partition)));
                warnIfLate(partition, start.offset());
            } else {
                resumed.add(partition);
            }
            progress.put(partition, new Progress(partition, start));
            lastCommits.put(partition, start);
        }
        requireKept(consumer, resumed);
    }

    void close(Collection<TopicPartition> revoked) {
        revoked.forEach(progress::remove);
        revoked.forEach(lastCommits::remove);
    }

    /** The worker is about to commit these. */
    void committing(Map<TopicPartition, OffsetAndMetadata> offsets) {
        offsets.forEach(lastCommits::replace);
    }

    /** Repeats one partition's last commit, which the broker takes only from a current member of the group. */
    boolean confirmOwnership() {
        if (consumer == null) {
            return true;
        }
        Map<TopicPartition, OffsetAndMetadata> one =
                lastCommits.entrySet().stream().limit(1).collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
        try {
            return undisturbed(consumer, () -> {
                consumer.commitSync(one, PATIENCE);
                return !one.isEmpty();
            });
        } catch (KafkaException e) {
            LOG.debug("Kafka did not confirm that the task owns its partitions", e);
            return false;
        }
    }

    Progress of(SinkRecord record) {
        return of(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
    }

    Progress of(TopicPartition partition) {
        return progress.computeIfAbsent(partition, unused -> new Progress(partition, new OffsetAndMetadata(0)));
    }

    List<Progress> ofTopic(String topic) {
        return progress.values().stream()
                .filter(one -> one.partition().topic().equals(topic))
                .toList();
    }

    /** Those partitions of which no record was missed. Throws if one was, and leaves out any in doubt. */
    Set<TopicPartition> unbroken(Set<TopicPartition> partitions) {
        Set<TopicPartition> unbroken = new HashSet<>(partitions);
        if (consumer == null) {
            return unbroken;
        }
        Map<TopicPartition, Long> pastGaps = new HashMap<>();
        Set<TopicPartition> assigned = consumer.assignment();
        for (TopicPartition partition : partitions) {
            long position = assigned.contains(partition) ? position(consumer, partition) : -1;
            if (position < 0) {
                unbroken.remove(partition);
            } else if (position > of(partition).accounted()) {
                pastGaps.put(partition, position);
            }
        }
        if (requireKept(consumer, pastGaps.keySet())) {
            pastGaps.forEach((partition, position) -> of(partition).accountUpTo(position));
        } else {
            unbroken.removeAll(pastGaps.keySet());
        }
        return unbroken;
    }

    /** The worker wakes its consumer to pause or stop the task. That must reach the worker's own next call. */
    private static <T> T undisturbed(Consumer<?, ?> consumer, Supplier<T> call) {
        try {
            return call.get();
        } catch (WakeupException e) {
            try {
                return undisturbed(consumer, call);
            } finally {
                consumer.wakeup();
            }
        }
    }

    /** Negative while the consumer is looking for its place. */
    private static long position(Consumer<?, ?> consumer, TopicPartition partition) {
        try {
            return undisturbed(consumer, () -> consumer.position(partition, Duration.ZERO));
        } catch (TimeoutException e) {
            return -1;
        }
    }

    /** False if the broker does not answer. */
    private boolean requireKept(Consumer<?, ?> consumer, Set<TopicPartition> partitions) {
        try {
            if (!partitions.isEmpty()) {
                undisturbed(consumer, () -> consumer.beginningOffsets(partitions, PATIENCE))
                        .forEach(this::requireKept);
            }
            return true;
        } catch (TimeoutException e) {
            LOG.warn("Kafka did not say where {} begin. The next commit asks again.", partitions);
            return false;
        }
    }

    private void requireKept(TopicPartition partition, long beginning) {
        long needed = of(partition).accounted();
        if (beginning > needed) {
            throw new ConnectException("Kafka's retention has overtaken the sink: it needs offset " + needed
                    + " of topic " + partition.topic() + ", partition " + partition.partition()
                    + ", which now begins at " + beginning + ". Raise the topic's retention, stop the connector, reset"
                    + " its offsets (DELETE /connectors/<name>/offsets), resume it, and re-read the table.");
        }
    }

    private static void warnIfLate(TopicPartition partition, long start) {
        if (start > 0) {
            LOG.warn(
                    "The sink has no offset for {} and starts at {}. If the index needs the records before that,"
                            + " re-read the table.",
                    partition,
                    start);
        }
    }
}
