package dev.millrace.sink.flow;

import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.List;

/** A request failed as a whole, so all the work that depended on it gets the same outcome. */
public final class RequestFailedException extends RuntimeException {
    private final transient WriteOutcome outcome;

    public RequestFailedException(Verdict verdict, String reason) {
        this(new WriteOutcome(verdict, reason));
    }

    public RequestFailedException(WriteOutcome outcome) {
        super(outcome.reason());
        this.outcome = outcome;
    }

    /** Checks deletes that no single record asked for. A rejection stops them, since no record can be a dead letter. */
    public static void throwUnlessSettled(List<WriteOutcome> outcomes) {
        WriteOutcome worst = WriteOutcome.worstOf(outcomes);
        if (!worst.isSettled()) {
            Verdict verdict = worst.verdict() == Verdict.RETRY ? Verdict.RETRY : Verdict.STOP;
            throw new RequestFailedException(new WriteOutcome(verdict, worst.reason(), worst.isOfOneIndex(), 0));
        }
    }

    public WriteOutcome outcome() {
        return outcome;
    }
}
