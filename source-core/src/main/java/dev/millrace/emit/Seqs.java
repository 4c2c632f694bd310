package dev.millrace.emit;

/** Where a run begins to count. */
public final class Seqs {
    /** More than a task emits between two stored offsets. */
    private static final long MARGIN = 1_000_000_000;

    private Seqs() {}

    /**
     * The floor that an offset sets, should the server's clock be behind. It creeps up by one each microsecond, so
     * that two runs from the same offset are in order too.
     */
    public static long above(long storedSeq, long storedMillis, long nowMillis) {
        return storedSeq == 0 ? 0 : storedSeq + MARGIN + Math.max(0, nowMillis - storedMillis) * 1000;
    }
}
