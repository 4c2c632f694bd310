package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A broker's topics, as a client sees them. */
public final class Topics implements AutoCloseable {
    private static final Set<String> ROW_OPERATIONS = Set.of("r", "c", "u", "d");
    private static final Wait WAIT = Wait.upTo(Duration.ofMinutes(5));

    private final Broker broker;
    private final Admin admin;

    public Topics(Broker broker) {
        this.broker = broker;
        this.admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
    }

    public void create(String topic, int partitions) {
        attempt(
                "create " + topic,
                admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                        .all()::get);
        WAIT.until(topic + " is listed", () -> exists(topic));
    }

    /** Allows a user these operations on the topics or groups whose names begin with the prefix. */
    public void allow(String user, ResourceType type, String prefix, AclOperation... operations) {
        ResourcePattern resources = new ResourcePattern(type, prefix, PatternType.PREFIXED);
        List<AclBinding> acls = Stream.of(operations)
                .map(operation -> new AclBinding(
                        resources, new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW)))
                .toList();
        attempt("allow " + acls, admin.createAcls(acls).all()::get);
    }

    public void delete(String topic) {
        attempt("delete " + topic, admin.deleteTopics(List.of(topic)).all()::get);
        WAIT.until(topic + " is gone", () -> !exists(topic));
    }

    public int partitions(String topic) {
        return attempt("describe " + topic, admin.describeTopics(List.of(topic)).allTopicNames()::get).values().stream()
                .mapToInt(description -> description.partitions().size())
                .sum();
    }

    public void growTo(String topic, int partitions) {
        attempt(
                "add partitions to " + topic,
                admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                        .all()::get);
    }

    /** What a consumer group has stored beside its offsets. */
    public List<String> commitMetadata(String group) {
        return attempt(
                        "read the commits of " + group,
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()::get)
                .values()
                .stream()
                .map(OffsetAndMetadata::metadata)
                .toList();
    }

    public long endOffset(String topic, int partition) {
        TopicPartition place = new TopicPartition(topic, partition);
        return attempt(
                        "find the end of " + place,
                        admin.listOffsets(Map.of(place, OffsetSpec.latest())).partitionResult(place)::get)
                .offset();
    }

    /** Passes on every committed record that the topic holds now; a topic that does not exist has none. */
    public void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.address(),
                "isolation.level",
                "read_committed",
                "allow.auto.create.topics",
                false,
                "max.poll.records",
                10_000);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            if (partitions.isEmpty()) {
                return;
            }
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            WAIT.every(Duration.ZERO).until(topic + " is read", () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(reader);
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
    }

    /** The offsets of the JSON records that read, create, update or delete a row: no tombstones or markers. */
    public long[] changeOffsets(String topic) {
        LongStream.Builder offsets = LongStream.builder();
        read(topic, record -> {
            if (record.value() != null && isRowChange(Json.parse(new String(record.value(), UTF_8)))) {
                offsets.add(record.offset());
            }
        });
        return offsets.build().toArray();
    }

    private static boolean isRowChange(JsonNode value) {
        JsonNode envelope = value.has("payload") ? value.path("payload") : value;
        return ROW_OPERATIONS.contains(envelope.path("op").asText());
    }

    private boolean exists(String topic) {
        return attempt("list topics", admin.listTopics().names()::get).contains(topic);
    }

    @Override
    public void close() {
        admin.close();
    }
}
