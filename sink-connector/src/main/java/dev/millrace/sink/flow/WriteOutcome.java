package dev.millrace.sink.flow;

/**
 * How some work ended.
 *
 * @param reason holds no row values, so it may be logged
 * @param isOfOneIndex whether the failure is one index's own, so that writes to other indices may go on
 * @param heldVersion after a version conflict, the version that the index has; otherwise 0
 */
public record WriteOutcome(Verdict verdict, String reason, boolean isOfOneIndex, long heldVersion) {
    public static final WriteOutcome DONE = new WriteOutcome(Verdict.DONE, "");
    public static final WriteOutcome STALE = new WriteOutcome(Verdict.STALE, "");

    /** From best to worst. */
    public enum Verdict {
        DONE,
        /** The index holds this version or a later one. */
        STALE,
        /** The document is at fault: a dead letter. */
        REJECT,
        RETRY,
        STOP
    }

    public WriteOutcome(Verdict verdict, String reason) {
        this(verdict, reason, false, 0);
    }

    public static WriteOutcome conflict(long heldVersion) {
        return new WriteOutcome(Verdict.STALE, "", false, heldVersion);
    }

    public WriteOutcome ofOneIndex(boolean isIt) {
        return new WriteOutcome(verdict, reason, isIt, heldVersion);
    }

    public boolean isSettled() {
        return verdict == Verdict.DONE || verdict == Verdict.STALE;
    }

    WriteOutcome orWorse(WriteOutcome other) {
        return other.verdict.compareTo(verdict) > 0 ? other : this;
    }
}
