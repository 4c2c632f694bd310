package dev.millrace.sink.flow;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that a write or a sweep comes from.
 *
 * @param changedMillis when the source committed the change, or 0 if that is not known
 * @param record the record itself, which is kept only if a dead-letter queue may want it
 * @param pass where to note the document if it is unchanged, or null if it must be written in any case
 * @param isReplay whether an earlier task has dealt with the record, so that it is only looked up for {@code pass}
 */
public record RecordRef(
        TopicPartition partition,
        long offset,
        long changedMillis,
        Urgency urgency,
        @Nullable SinkRecord record,
        @Nullable SkippedDocuments pass,
        boolean isReplay) {
    public RecordRef(
            TopicPartition partition, long offset, long changedMillis, Urgency urgency, @Nullable SinkRecord record) {
        this(partition, offset, changedMillis, urgency, record, null, false);
    }

    public RecordRef(TopicPartition partition, long offset) {
        this(partition, offset, 0, Urgency.LATE, null);
    }

    public RecordRef inPass(SkippedDocuments skipped, boolean replays) {
        return new RecordRef(partition, offset, changedMillis, urgency, record, skipped, replays);
    }

    @Override
    public String toString() {
        return "topic " + partition.topic() + ", partition " + partition.partition() + ", offset " + offset;
    }
}
