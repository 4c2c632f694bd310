package dev.millrace.cli.topics;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.KafkaConnection;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.TopicSubscription;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.sink.api.SinkContract;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What Kafka knows of one sink. It reads without joining a group, and commits nothing. It is not thread-safe. */
public final class SinkTopics implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(100);

    private final String group;
    private final TopicSubscription subscription;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;

    /** Connects to the topics of a deployed pipeline's sink, or throws {@link KafkaConnection.UnreachableException}. */
    public SinkTopics(KafkaOptions options, ConnectClient connect, ConnectorSpec sink) {
        String ownGroup = sink.text("consumer.override.group.id");
        group = ownGroup.isEmpty() ? "connect-" + sink.name() : ownGroup;
        subscription = TopicSubscription.of(sink);
        KafkaConnection kafka = options.connect(connect, sink);
        admin = kafka.admin();
        Map<String, Object> settings = new HashMap<>(kafka.settings());
        settings.remove("group.id");
        settings.putAll(Map.of(
                "enable.auto.commit",
                false,
                "allow.auto.create.topics",
                false,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "max.partition.fetch.bytes",
                1 << 16,
                "fetch.max.wait.ms",
                50));
        try {
            consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    public static SinkTopics of(KafkaOptions options, Pipeline pipeline) {
        return new SinkTopics(options, pipeline.connect().orElseThrow(), pipeline.sink());
    }

    /** The same for a command that can do without, and tells the user why it must. */
    public static @Nullable SinkTopics ifReachable(KafkaOptions options, Pipeline pipeline, Consumer<String> whyNot) {
        SinkTopics topics = null;
        try {
            if (pipeline.connect().isPresent()) {
                topics = of(options, pipeline);
                topics.positions(); // A login may be accepted and still lack this right.
            }
            return topics;
        } catch (KafkaConnection.UnreachableException | KafkaException e) {
            Utils.closeQuietly(topics, "the sink's topics");
            if (options.areGiven()) {
                throw new CommandException(CommandException.describe(e), e);
            }
            whyNot.accept(CommandException.describe(e));
            return null;
        }
    }

    /** Where each partition of the sink's topics ends now. Those that hold no record are left out. */
    public Map<TopicPartition, Long> ends() {
        List<TopicPartition> partitions = partitions(subscription::includes);
        Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
        consumer.beginningOffsets(partitions).forEach(ends::remove);
        return ends;
    }

    public SinkPositions positions() {
        Map<TopicPartition, SinkContract.Commit> commits = new HashMap<>();
        Waiting.get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    if (commit != null && subscription.includes(partition.topic())) {
                        commits.put(partition, SinkContract.parse(commit));
                    }
                });
        return new SinkPositions(commits);
    }

    /** Looks at the first record that the sink has yet to write in each partition. */
    public SinkBacklog backlog() {
        Map<TopicPartition, Long> ends = ends();
        SinkPositions commits = positions();
        Map<TopicPartition, Long> starts = new HashMap<>();
        ends.keySet().forEach(partition -> starts.put(partition, commits.answered(partition)));
        SinkBacklog backlog = new SinkBacklog(commits.problems());
        read(starts, ends, first -> {
            backlog.add(first, Objects.requireNonNull(ends.get(new TopicPartition(first.topic(), first.partition()))));
            return false;
        });
        return backlog;
    }

    /**
     * Says where any topic ends now: its id, and each partition's end. A topic that is created anew has another id, so an old
     * bookmark does not cover its records. It is empty if there is no such topic.
     */
    public String bookmark(String topic) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions(topic::equals));
        return idOf(topic)
                + ends.entrySet().stream()
                        .sorted(Comparator.comparingInt(end -> end.getKey().partition()))
                        .map(end -> ":" + end.getValue())
                        .collect(Collectors.joining());
    }

    /** How many records after the bookmark {@link #readLast} cannot give, since they were deleted or are too many. */
    public long unread(String topic, int most, String bookmark) {
        List<String> parts = List.of(bookmark.split(":", -1));
        boolean applies = parts.get(0).equals(idOf(topic)) && bookmark.matches("[^:]+(:\\d{1,18})+");
        List<String> marks = applies ? parts.subList(1, parts.size()) : List.of();
        Map<TopicPartition, Long> unread = startsOfLast(consumer.endOffsets(partitions(topic::equals)), most);
        unread.replaceAll((one, start) -> one.partition() < marks.size()
                ? Math.max(0, start - Long.parseLong(marks.get(one.partition())))
                : start);
        return sum(unread);
    }

    /** How many records any topic holds. */
    public long count(String topic) {
        List<TopicPartition> partitions = partitions(topic::equals);
        return sum(consumer.endOffsets(partitions)) - sum(consumer.beginningOffsets(partitions));
    }

    /** Passes on about the last {@code most} records of any topic. */
    public void readLast(String topic, int most, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions(topic::equals));
        read(startsOfLast(ends, most), ends, record -> {
            action.accept(record);
            return true;
        });
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        admin.close(Duration.ZERO);
    }

    /** Reads each partition up to its end, or until {@code wantsMore} has had enough of it. */
    private void read(
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends,
            Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
        Map<TopicPartition, Long> left = new HashMap<>(ends);
        left.entrySet().removeIf(end -> starts.getOrDefault(end.getKey(), 0L) >= end.getValue());
        consumer.assign(Set.copyOf(left.keySet()));
        left.keySet().forEach(partition -> consumer.seek(partition, starts.getOrDefault(partition, 0L)));
        for (long heardAt = System.nanoTime(); !left.isEmpty(); ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                heardAt = System.nanoTime();
                if (record.offset() >= left.getOrDefault(partition, 0L) || !wantsMore.test(record)) {
                    left.remove(partition);
                }
            }
            left.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
            consumer.assign(Set.copyOf(left.keySet()));
            if (Waiting.since(heardAt).compareTo(PATIENCE) > 0) {
                throw new CommandException("Kafka gives no records of " + left.keySet() + ". Check its brokers.");
            }
        }
    }

    private Map<TopicPartition, Long> startsOfLast(Map<TopicPartition, Long> ends, int most) {
        Map<TopicPartition, Long> starts = new HashMap<>(consumer.beginningOffsets(ends.keySet()));
        ends.forEach((partition, end) -> starts.merge(partition, end - most / ends.size(), Math::max));
        return starts;
    }

    /** This throws for a topic that the login may not see, which a list of topics would only leave out. */
    private String idOf(String topic) {
        try {
            Map<String, TopicDescription> found =
                    Waiting.get(admin.describeTopics(List.of(topic)).allTopicNames());
            return Objects.requireNonNull(found.get(topic)).topicId().toString();
        } catch (UnknownTopicOrPartitionException e) {
            return "";
        }
    }

    private List<TopicPartition> partitions(Predicate<String> wanted) {
        return consumer.listTopics().values().stream()
                .flatMap(List::stream)
                .filter(one -> wanted.test(one.topic()))
                .map(one -> new TopicPartition(one.topic(), one.partition()))
                .toList();
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }
}
