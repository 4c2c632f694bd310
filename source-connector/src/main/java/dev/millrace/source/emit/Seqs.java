package dev.millrace.source.emit;

import dev.millrace.core.SeqStamp;

/** Where a run begins to count. */
public final class Seqs {
    /** Allows for a worker whose clock is a few seconds behind that of the one that stored the offset. */
    private static final long MARGIN = 1_000_000_000;

    private Seqs() {}

    /**
     * The floor that an offset sets, should the server's clock be behind. It creeps up by one record each
     * microsecond, which is more than a task emits, so it also outranks what was sent after the offset was stored.
     */
    public static long above(long storedSeq, long storedMillis, long nowMillis) {
        return storedSeq == 0
                ? 0
                : storedSeq + MARGIN + Math.max(0, nowMillis - storedMillis) * 1000 * SeqStamp.SEQ_STEP;
    }
}
