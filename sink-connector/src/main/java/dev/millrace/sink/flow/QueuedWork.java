package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/** Work that is not finished. It holds back its partition's commit at the first record that it stands for. */
final class QueuedWork {
    final PartitionQueue lane;
    final long offset;
    IndexWork work;
    /** Once it was sent it is repeated as it is, since a request that timed out may still take effect. */
    boolean sent;
    /** Waits for this one, since it has the same subject. */
    @Nullable
    QueuedWork next;

    /** Its neighbours in the lane. */
    @Nullable
    QueuedWork older;

    @Nullable
    QueuedWork newer;

    QueuedWork(PartitionQueue lane, IndexWork work) {
        this.lane = lane;
        this.offset = work.receipt().offset();
        this.work = work;
    }
}
