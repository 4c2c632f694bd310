package dev.millrace.sink.flow;

/**
 * How some work ended.
 *
 * @param reason holds no row values, so it may be logged
 * @param isOfOneIndex whether the failure is one index's own, so that writes to other indices may go on
 * @param heldVersion after a version conflict, the version that the index has; otherwise 0
 */
public record Outcome(Verdict verdict, String reason, boolean isOfOneIndex, long heldVersion) {
    public static final Outcome DONE = new Outcome(Verdict.DONE, "");
    public static final Outcome STALE = new Outcome(Verdict.STALE, "");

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

    public Outcome(Verdict verdict, String reason) {
        this(verdict, reason, false, 0);
    }

    public static Outcome conflict(long heldVersion) {
        return new Outcome(Verdict.STALE, "", false, heldVersion);
    }

    public Outcome ofOneIndex(boolean isIt) {
        return new Outcome(verdict, reason, isIt, heldVersion);
    }

    public boolean isSettled() {
        return verdict == Verdict.DONE || verdict == Verdict.STALE;
    }

    Outcome orWorse(Outcome other) {
        return other.verdict.compareTo(verdict) > 0 ? other : this;
    }
}
