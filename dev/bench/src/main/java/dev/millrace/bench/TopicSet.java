package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The topics that one run writes. Runs may share them, since each counts from where the last one ended. */
record TopicSet(Rig rig, List<String> names, int partitions) {
    private static final Wait WAIT = Wait.upTo(Duration.ofMinutes(5)).every(Duration.ofMillis(20));
    private static final Map<String, String> LARGE_MESSAGES = Map.of("max.message.bytes", "25165824");

    /** Those that are missing. */
    TopicSet create() {
        Set<String> existing = existing();
        List<NewTopic> missing = names.stream()
                .filter(name -> !existing.contains(name))
                .map(name -> new NewTopic(name, partitions, (short) 1).configs(LARGE_MESSAGES))
                .toList();
        attempt("create topics", rig.admin().createTopics(missing).all()::get);
        WAIT.until("the topics are listed", () -> existing().containsAll(names));
        return this;
    }

    TopicSet delete() {
        List<String> present = names.stream().filter(existing()::contains).toList();
        attempt("delete topics", rig.admin().deleteTopics(present).all()::get);
        WAIT.until("the topics are gone", () -> Collections.disjoint(existing(), names));
        return this;
    }

    long size() {
        return sum(ends());
    }

    /** Complete once exactly this many more changes are there, not counting tombstones and markers. */
    Run.Gauge gauge(long changes) {
        Map<TopicPartition, Long> starts = ends();
        return new Run.Gauge() {
            @Override
            public long progress() {
                return size() - sum(starts);
            }

            @Override
            public boolean isComplete() {
                long found = progress() < changes ? 0 : changesFrom(starts);
                if (found > changes) {
                    throw new TestbedException("%d change records were written, not %d".formatted(found, changes));
                }
                return found == changes;
            }

            /** Asking about many topics costs the broker more. */
            @Override
            public Duration interval() {
                return Duration.ofMillis(25 + names.size() / 10);
            }
        };
    }

    private long changesFrom(Map<TopicPartition, Long> starts) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                rig.broker().address(),
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                20,
                "max.poll.records",
                10_000);
        Map<TopicPartition, Long> ends = ends();
        AtomicLong changes = new AtomicLong();
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(starts.keySet());
            starts.forEach(consumer::seek);
            WAIT.every(Duration.ZERO).until("the topics are read", () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> changes.addAndGet(isChange(record) ? 1 : 0));
                return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            });
        }
        return changes.get();
    }

    private static boolean isChange(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        if (value == null || value.length == 0) {
            return false;
        }
        // The op follows the rows.
        int tail = Math.min(value.length, 100);
        return !new String(value, value.length - tail, tail, ISO_8859_1).contains("\"op\":\"m\"");
    }

    private Map<TopicPartition, Long> ends() {
        Map<TopicPartition, OffsetSpec> wanted = names.stream()
                .flatMap(name -> IntStream.range(0, partitions).mapToObj(number -> new TopicPartition(name, number)))
                .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        return attempt("find the topics' ends", rig.admin().listOffsets(wanted).all()::get).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }

    private Set<String> existing() {
        return attempt("list topics", rig.admin().listTopics().names()::get);
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }
}
