package dev.millrace.sink.flow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One Kafka partition's unfinished work. A purge runs alone: after all before it, and before all after it. */
final class PartitionQueue {
    final TopicPartition partition;

    /** A purge that waits for its turn, and all that came after a purge. */
    final Deque<IndexWork> backlog = new ArrayDeque<>();

    final RejectedWrites rejected = new RejectedWrites();

    /** Entries whose index cannot be written at present, each with the reason. */
    final Map<QueuedWork, String> blocked = new LinkedHashMap<>();

    /** Of the started entries and the backlog. */
    long bytes;

    boolean purging;
    volatile boolean revoked;
    /** The ends of the started entries, which are linked in offset order. */
    private @Nullable QueuedWork oldest;

    private @Nullable QueuedWork newest;

    PartitionQueue(TopicPartition partition) {
        this.partition = partition;
    }

    boolean canStart(IndexWork work) {
        return work instanceof IndexSweep ? oldest == null : !purging;
    }

    void add(QueuedWork entry) {
        entry.older = newest;
        if (newest == null) {
            oldest = entry;
        } else {
            newest.newer = entry;
        }
        newest = entry;
    }

    void remove(QueuedWork entry) {
        if (entry.older == null) {
            oldest = entry.newer;
        } else {
            entry.older.newer = entry.newer;
        }
        if (entry.newer == null) {
            newest = entry.older;
        } else {
            entry.newer.older = entry.older;
        }
        // Garbage that is old already would otherwise keep all later entries alive.
        entry.older = null;
        entry.newer = null;
    }

    long firstUnfinished() {
        if (oldest != null) {
            return oldest.offset;
        }
        return backlog.isEmpty() ? Long.MAX_VALUE : backlog.getFirst().receipt().offset();
    }
}
