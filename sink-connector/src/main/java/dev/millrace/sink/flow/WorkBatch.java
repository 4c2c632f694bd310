package dev.millrace.sink.flow;

import java.util.List;

/** A batch of writes with different subjects, or one purge. */
public final class WorkBatch {
    final List<QueuedWork> entries;
    final int failures;
    final long due;

    WorkBatch(List<QueuedWork> entries, int failures, long due) {
        this.entries = entries;
        this.failures = failures;
        this.due = due;
    }

    boolean hasRoomFor(WorkBatch other, BulkSettings limits) {
        return entries.get(0).work instanceof RowWrite
                && other.entries.get(0).work instanceof RowWrite
                && entries.size() + other.entries.size() <= limits.batchSize()
                && bytes() + other.bytes() <= limits.batchBytes();
    }

    private long bytes() {
        return entries.stream().mapToLong(entry -> entry.work.bytes()).sum();
    }

    /** Whether it waits for an index that cannot be written. */
    boolean isBlocked() {
        return entries.get(0).lane.blocked.containsKey(entries.get(0));
    }

    List<IndexWork> work() {
        return entries.stream().map(entry -> entry.work).toList();
    }

    /** Whether all its partitions have been the task's throughout. For any thread. */
    boolean isOwned() {
        return entries.stream().noneMatch(entry -> entry.lane.revoked);
    }
}
