package dev.millrace.sink.flow;

/** How some work ended. The reason holds no row values, so it may be logged. */
public record Outcome(Verdict verdict, String reason) {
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

    public boolean isSettled() {
        return verdict == Verdict.DONE || verdict == Verdict.STALE;
    }

    Outcome orWorse(Outcome other) {
        return other.verdict.compareTo(verdict) > 0 ? other : this;
    }
}
