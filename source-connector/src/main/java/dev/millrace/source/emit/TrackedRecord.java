package dev.millrace.source.emit;

import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that knows its receipt. Connect hands this very object back once Kafka has answered. */
public final class TrackedRecord extends SourceRecord {
    private final Group group;

    TrackedRecord(
            Group group,
            @Nullable Map<String, ?> offset,
            @Nullable Integer partition,
            Object key,
            @Nullable Object value) {
        super(
                group.source.partition,
                offset,
                group.topic,
                partition,
                key instanceof Struct struct ? struct.schema() : null,
                key,
                value instanceof Struct typed ? typed.schema() : null,
                value,
                group.millis);
        this.group = group;
    }

    /** Any thread may call this. */
    public void acknowledge(@Nullable RecordMetadata written) {
        group.receipt.note(written);
    }

    TrackedRecord carrying(Map<String, ?> offset) {
        TrackedRecord copy = new TrackedRecord(group, offset, kafkaPartition(), key(), value());
        headers().forEach(copy.headers()::add);
        return copy;
    }

    /** In exactly-once mode Connect keeps records in a hash map, and hashing their content would parse every row. */
    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** Connect logs records that it fails to send, and rows stay out of logs. */
    @Override
    public String toString() {
        return "a record for " + topic();
    }

    /**
     * What the records of one receipt have in common.
     *
     * @param millis the records' timestamp, by which a sink recognises a record that arrives late
     */
    record Group(
            SourcePartition source, @Nullable Map<String, ?> offset, String topic, SendReceipt receipt, Long millis) {
        Group(SourcePartition source, String topic, SendReceipt receipt) {
            this(source, source.offset, topic, receipt, System.currentTimeMillis());
        }

        TrackedRecord record(@Nullable Integer partition, Object key, @Nullable Object value) {
            return new TrackedRecord(this, offset, partition, key, value);
        }
    }
}
