package dev.millrace.sink.flow;

import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.List;

/** A request failed as a whole, and all that depended on it shares the outcome. */
public final class RequestFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient WriteOutcome outcome;

    public RequestFailedException(Verdict verdict, String reason) {
        this(new WriteOutcome(verdict, reason));
    }

    public RequestFailedException(WriteOutcome outcome) {
        super(outcome.reason());
        this.outcome = outcome;
    }

    /** For removals that no single record asked for, and that therefore cannot be dead letters. */
    public static void throwUnlessSettled(List<WriteOutcome> outcomes) {
        WriteOutcome worst = outcomes.stream().reduce(WriteOutcome.DONE, WriteOutcome::orWorse);
        if (!worst.isSettled()) {
            Verdict verdict = worst.verdict() == Verdict.RETRY ? Verdict.RETRY : Verdict.STOP;
            throw new RequestFailedException(
                    new WriteOutcome(verdict, worst.reason()).ofOneIndex(worst.isOfOneIndex()));
        }
    }

    public WriteOutcome outcome() {
        return outcome;
    }
}
