package dev.millrace.sink.flow;

import java.util.List;

/**
 * What one thread writes at a time: writes of different rows, or one sweep.
 *
 * @param failures how often it has failed so far
 * @param due when it may be sent, in the scheduler's milliseconds
 */
public record WorkBatch(List<QueuedWork> entries, int failures, long due) {
    /** Writes that wait for a blocked index stay apart, so that they hold up no others. */
    boolean canTake(WorkBatch other, BulkSettings settings) {
        return isMergeable()
                && other.isMergeable()
                && entries.size() + other.entries.size() <= settings.batchSize()
                && bytes() + other.bytes() <= settings.batchBytes();
    }

    /** Whether a rebalance has taken any of its partitions, even if the task has got it back. Any thread may ask. */
    boolean isRevoked() {
        return entries.stream().anyMatch(entry -> entry.queue.revoked);
    }

    private boolean isMergeable() {
        QueuedWork first = entries.get(0);
        return first.work instanceof RowWrite && !first.queue.blocked.containsKey(first);
    }

    private long bytes() {
        return entries.stream().mapToLong(entry -> entry.work.bytes()).sum();
    }
}
