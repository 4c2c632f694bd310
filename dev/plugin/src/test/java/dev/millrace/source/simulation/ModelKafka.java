package dev.millrace.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.source.emit.TrackedRecord;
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
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;

/** A worker's producer, the topics and the offset store. Each partition moves at its own pace. */
final class ModelKafka {
    final Map<TopicPartition, List<SinkRecord>> logs = new LinkedHashMap<>();

    /** Whether the rows that are sent now belong to a pass that an operator has asked for. */
    boolean isRequested;

    private final Random random;
    private final Flaw flaw;
    private final Map<TopicPartition, Deque<Sending>> sending = new LinkedHashMap<>();

    private final Deque<Sending> inOrder = new ArrayDeque<>();
    private Map<String, ?> storedOffset;
    private int partitions;

    ModelKafka(Random random, Flaw flaw) {
        this.flaw = flaw;
        this.random = random;
        recreateTopics();
    }

    void recreateTopics() {
        logs.clear();
        partitions = 1 + random.nextInt(4);
    }

    void addPartition() {
        partitions++;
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

    /** With {@code refuses}, some rows are refused, and the worker passes over them. */
    void deliverSome(boolean refuses) {
        sending.forEach((partition, queue) -> {
            for (int count = some(queue); count > 0; count--) {
                Sending entry = queue.remove();
                entry.acknowledged = true;
                boolean isRefused = refuses && !HeaderNames.isSignal(entry.record) && random.nextInt(8) == 0;
                ((TrackedRecord) entry.record).acknowledge(isRefused ? null : append(entry.record, partition));
            }
        });
    }

    private RecordMetadata append(SourceRecord record, TopicPartition partition) {
        if (record.value() == null && HeaderNames.isSignal(record)) {
            return new RecordMetadata(partition, 0, 0, 0, 0, 0); // The sink does not read the heartbeats' topic.
        }
        List<SinkRecord> log = logs.computeIfAbsent(partition, unused -> new ArrayList<>());
        SinkRecord received = new SinkRecord(
                record.topic(),
                partition.partition(),
                record.keySchema(),
                record.key(),
                record.valueSchema(),
                record.value(),
                log.size(),
                null,
                TimestampType.NO_TIMESTAMP_TYPE,
                record.headers().duplicate());
        if (flaw == Flaw.SWEEP_WITHOUT_WAITING && Sweep.of(record) != null) {
            SweepCause cause = SweepCause.of(record);
            new SweepCause(
                            cause.kind(),
                            "",
                            cause.connector(),
                            0,
                            cause.ranges().stream()
                                    .map(range -> new SweepCause.OffsetRange(range.first(), range.first()))
                                    .toList())
                    .addTo(received.headers());
        }
        if (flaw == Flaw.REPEATED_MARKER_SWEEPS_AGAIN
                && SweepCause.of(record).kind() == SweepCause.Kind.SKIPPING_PASS) {
            SweepCause cause = SweepCause.of(record);
            new SweepCause(SweepCause.Kind.PASS, "", cause.connector(), cause.doubtBelow(), cause.ranges())
                    .addTo(received.headers());
        }
        if (flaw == Flaw.REQUESTED_PASS_SKIPS
                && !HeaderNames.isSignal(record)
                && HeaderNames.skippingPass(record) == 0
                && isRequested) {
            received.headers()
                    .addString(
                            HeaderNames.SKIPPING_PASS,
                            Long.toString(SeqStamp.of(record).seq()));
        }
        log.add(received);
        return new RecordMetadata(partition, received.kafkaOffset(), 0, 0, 0, 0);
    }

    /** As Connect does: the offset of the last record in the unbroken run of acknowledged ones. */
    void storeOffset() {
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
