package dev.millrace.sink.flow;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that a write or a sweep comes from.
 *
 * @param changedMillis when the source committed the change, or 0 if that is not known
 * @param record the record itself, which is kept only if a dead-letter queue may want it
 */
public record RecordRef(
        TopicPartition partition,
        long offset,
        long changedMillis,
        Urgency urgency,
        @Nullable SinkRecord record) {
    public RecordRef(TopicPartition partition, long offset) {
        this(partition, offset, 0, Urgency.LATE, null);
    }

    @Override
    public String toString() {
        return "topic " + partition.topic() + ", partition " + partition.partition() + ", offset " + offset;
    }
}
