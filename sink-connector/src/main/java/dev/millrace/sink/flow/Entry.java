package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/** Work that is not finished. It holds back its partition's commit at the first record that it stands for. */
final class Entry {
    final Lane lane;
    final long offset;
    Work work;
    /** Once it was sent it is repeated as it is, since a request that timed out may still take effect. */
    boolean sent;
    /** Waits for this one, since it has the same subject. */
    @Nullable
    Entry next;

    /** Its neighbours in the lane. */
    @Nullable
    Entry older;

    @Nullable
    Entry newer;

    Entry(Lane lane, Work work) {
        this.lane = lane;
        this.offset = work.receipt().offset();
        this.work = work;
    }
}
