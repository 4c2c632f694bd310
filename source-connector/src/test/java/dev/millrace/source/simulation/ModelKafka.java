package dev.millrace.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.emit.TrackedRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;

/** A worker's producer, the topics and the offset store. Each partition moves at its own pace. */
final class ModelKafka {
    private final Random random;
    private final Map<TopicPartition, Deque<Sending>> sending = new LinkedHashMap<>();
    private final Map<TopicPartition, Deque<SourceRecord>> unconsumed = new LinkedHashMap<>();
    private final Deque<Sending> inOrder = new ArrayDeque<>();
    private Map<String, ?> storedOffset;
    private int partitions;

    ModelKafka(Random random) {
        this.random = random;
        recreateTopics();
    }

    void recreateTopics() {
        partitions = 1 + random.nextInt(4);
    }

    void send(SourceRecord record) {
        int partition = record.kafkaPartition() != null
                ? record.kafkaPartition()
                : Math.floorMod(
                        new Random(record.key().toString().hashCode() * 0x9E3779B97F4A7C15L).nextInt(), partitions);
        assertThat(partition).as("a partition that exists").isLessThan(partitions);
        Sending entry = new Sending(record);
        sending.computeIfAbsent(new TopicPartition(record.topic(), partition), unused -> new ArrayDeque<>())
                .add(entry);
        inOrder.add(entry);
    }

    void deliverSome() {
        sending.forEach((partition, queue) -> {
            for (int count = some(queue); count > 0; count--) {
                Sending entry = queue.remove();
                unconsumed
                        .computeIfAbsent(partition, unused -> new ArrayDeque<>())
                        .add(entry.record);
                entry.acknowledged = true;
                ((TrackedRecord) entry.record).acknowledge(new RecordMetadata(partition, 0, 0, 0, 0, 0));
            }
        });
    }

    void consumeSome(ModelIndex index) {
        List<TopicPartition> turns = new ArrayList<>(unconsumed.keySet());
        if (!turns.isEmpty()) {
            TopicPartition partition = turns.get(random.nextInt(turns.size()));
            Deque<SourceRecord> queue = unconsumed.get(partition);
            for (int count = some(queue); count > 0; count--) {
                index.apply(queue.remove(), partition.partition());
            }
            unconsumed.values().removeIf(Deque::isEmpty);
        }
    }

    void consumeAll(ModelIndex index) {
        while (!unconsumed.isEmpty()) {
            consumeSome(index);
        }
    }

    /** As Connect does: the offset of the last record in the unbroken run of acknowledged ones. */
    void storeOffset(Flaw flaw) {
        while (!inOrder.isEmpty() && (inOrder.element().acknowledged || flaw == Flaw.OFFSET_BEFORE_ACKNOWLEDGEMENT)) {
            storedOffset = inOrder.remove().record.sourceOffset();
        }
    }

    Map<String, ?> storedOffset() {
        return storedOffset == null ? null : new HashMap<>(storedOffset);
    }

    void resetOffset() {
        storedOffset = null;
    }

    void loseProducer() {
        sending.clear();
        inOrder.clear();
    }

    boolean isSending() {
        return !sending.values().stream().allMatch(Deque::isEmpty);
    }

    private int some(Deque<?> queue) {
        return random.nextBoolean() ? queue.size() : random.nextInt(queue.size() + 1);
    }

    private static final class Sending {
        final SourceRecord record;
        boolean acknowledged;

        Sending(SourceRecord record) {
            this.record = record;
        }
    }
}
