package dev.millrace.source.emit;

import dev.millrace.core.SweepCause;
import java.util.Comparator;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What became of a group of records. The producer's thread fills it in, and the task's thread reads it. */
public final class SendReceipt {
    final long firstSeq;
    final long heapBytes;
    final Consumer<SendReceipt> whenComplete;
    private final SortedMap<TopicPartition, SweepCause.OffsetRange> ranges =
            new TreeMap<>(Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition));
    private int outstanding;
    private boolean dropped;

    SendReceipt(int records, long firstSeq, long heapBytes, Consumer<SendReceipt> whenComplete) {
        this.outstanding = records;
        this.firstSeq = firstSeq;
        this.heapBytes = heapBytes;
        this.whenComplete = whenComplete;
    }

    /** Connect gives no metadata for a record that a transform or its error policy has dropped. */
    synchronized void note(@Nullable RecordMetadata written) {
        outstanding--;
        if (written == null) {
            dropped = true;
        } else {
            TopicPartition partition = new TopicPartition(written.topic(), written.partition());
            long offset = Math.max(0, written.offset());
            SweepCause.OffsetRange earlier = ranges.get(partition);
            ranges.put(partition, new SweepCause.OffsetRange(earlier == null ? offset : earlier.first(), offset + 1));
        }
    }

    synchronized boolean isComplete() {
        return outstanding <= 0;
    }

    /** One more than the highest partition that a record went to. */
    synchronized int partitions() {
        int count = 0;
        for (TopicPartition partition : ranges.keySet()) {
            count = Math.max(count, partition.partition() + 1);
        }
        return count;
    }

    /** The offsets at which the records were written. */
    synchronized Map<TopicPartition, SweepCause.OffsetRange> offsets() {
        return new TreeMap<>(ranges);
    }

    synchronized boolean anyDropped() {
        return dropped;
    }
}
