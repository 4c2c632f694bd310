package dev.millrace.emit;

import java.util.function.Consumer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** What became of a group of records. The producer's thread fills it in, and the task's thread reads it. */
public final class Receipt {
    private final long heapBytes;
    private final Consumer<Receipt> whenComplete;
    private int outstanding;
    private int partitions;
    private boolean dropped;

    Receipt(int records, long heapBytes, Consumer<Receipt> whenComplete) {
        this.outstanding = records;
        this.heapBytes = heapBytes;
        this.whenComplete = whenComplete;
    }

    /** Connect gives no metadata for a record that a transform or its error policy has dropped. */
    synchronized void note(@Nullable RecordMetadata written) {
        outstanding--;
        if (written == null) {
            dropped = true;
        } else {
            partitions = Math.max(partitions, written.partition() + 1);
        }
    }

    synchronized boolean isComplete() {
        return outstanding <= 0;
    }

    /** One more than the highest partition that a record went to. */
    synchronized int partitions() {
        return partitions;
    }

    synchronized boolean anyDropped() {
        return dropped;
    }

    long heapBytes() {
        return heapBytes;
    }

    void complete() {
        whenComplete.accept(this);
    }
}
