package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/** Work that has started and is not finished. It holds back its partition's commit at {@link #offset}. */
final class QueuedWork {
    final PartitionQueue queue;
    final long offset;
    IndexWork work;
    /** Work that was sent is repeated unchanged, since a request that timed out may still take effect. */
    boolean sent;
    /** The next write with the same ordering key, which waits for this one. */
    @Nullable
    QueuedWork next;

    /** The neighbours in the {@link PartitionQueue}'s list. */
    @Nullable
    QueuedWork older;

    @Nullable
    QueuedWork newer;

    QueuedWork(PartitionQueue queue, IndexWork work) {
        this.queue = queue;
        this.offset = work.recordRef().offset();
        this.work = work;
    }
}
