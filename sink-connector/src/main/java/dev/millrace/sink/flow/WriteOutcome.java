package dev.millrace.sink.flow;

import java.util.List;

/**
 * How a write or a sweep ended.
 *
 * @param reason why it failed. The text holds no row values, so it may be logged
 * @param isOfOneIndex whether the failure is one index's own, so that writes to other indices may go on
 * @param heldVersion after a version conflict, the version that the index has; otherwise 0
 */
public record WriteOutcome(Verdict verdict, String reason, boolean isOfOneIndex, long heldVersion) {
    public static final WriteOutcome DONE = new WriteOutcome(Verdict.DONE, "");
    public static final WriteOutcome STALE = new WriteOutcome(Verdict.STALE, "");
    static final WriteOutcome UNCHANGED = new WriteOutcome(Verdict.DONE, "unchanged");

    /** The verdicts are in order from best to worst. */
    public enum Verdict {
        DONE,
        /** The index holds this version or a later one. */
        STALE,
        /** The index refuses this document. */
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

    /** Returns a failure that blocks one index, and leaves writes to the others free to go on. */
    public static WriteOutcome ofOneIndex(Verdict verdict, String reason) {
        return new WriteOutcome(verdict, reason, true, 0);
    }

    public boolean isSettled() {
        return verdict == Verdict.DONE || verdict == Verdict.STALE;
    }

    /** The metric that counts a write which was settled in this way. */
    SinkMetric metric() {
        if (verdict == Verdict.STALE) {
            return SinkMetric.STALE;
        }
        return equals(UNCHANGED) ? SinkMetric.UNCHANGED : SinkMetric.WRITTEN;
    }

    static WriteOutcome worstOf(List<WriteOutcome> outcomes) {
        return outcomes.stream().reduce(DONE, WriteOutcome::orWorse);
    }

    WriteOutcome orWorse(WriteOutcome other) {
        return other.verdict.compareTo(verdict) > 0 ? other : this;
    }
}
