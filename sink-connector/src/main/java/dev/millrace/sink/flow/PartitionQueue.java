package dev.millrace.sink.flow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One Kafka partition's unfinished work. A sweep runs alone: after all earlier work, and before all later work. */
final class PartitionQueue {
    final TopicPartition partition;

    /** Work that cannot start yet: a sweep that waits for its turn, and everything that came after a sweep. */
    final Deque<IndexWork> waiting = new ArrayDeque<>();

    final RejectedWrites rejected = new RejectedWrites();

    /** Entries whose index cannot be written at present, each with the reason. */
    final Map<QueuedWork, WriteOutcome> blocked = new LinkedHashMap<>();

    /** The size of the started and the waiting work. */
    long bytes;

    boolean isSweeping;
    volatile boolean revoked;
    /** The started entries form a list in offset order. They link to each other, which saves an object per write. */
    private @Nullable QueuedWork oldest;

    private @Nullable QueuedWork newest;

    PartitionQueue(TopicPartition partition) {
        this.partition = partition;
    }

    boolean canStart(IndexWork work) {
        return work instanceof IndexSweep ? oldest == null : !isSweeping;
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
        // A dead entry in the old generation would otherwise keep all later entries from being collected.
        entry.older = null;
        entry.newer = null;
    }

    long firstUnfinished() {
        if (oldest != null) {
            return oldest.offset;
        }
        return waiting.isEmpty()
                ? Long.MAX_VALUE
                : waiting.getFirst().recordRef().offset();
    }

    /** Describes what keeps some of the partition's records out of the index. */
    PartitionTrouble trouble(long bufferBytes) {
        if (blocked.isEmpty()) {
            boolean isPaused = rejected.bytes() > bufferBytes / 2;
            return new PartitionTrouble(rejected.firstMessage(), isPaused, true, rejected.size());
        }
        WriteOutcome block = blocked.values().iterator().next();
        boolean isLasting = block.verdict() == WriteOutcome.Verdict.STOP;
        return new PartitionTrouble(block.reason(), true, isLasting, rejected.size());
    }
}
