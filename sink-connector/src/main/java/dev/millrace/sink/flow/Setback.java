package dev.millrace.sink.flow;

import dev.millrace.sink.flow.Outcome.Verdict;
import java.util.List;

/** A request failed as a whole, and all that depended on it shares the outcome. */
public final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Verdict verdict;

    public Setback(Verdict verdict, String reason) {
        super(reason);
        this.verdict = verdict;
    }

    /** For removals that no single record asked for, and that therefore cannot be dead letters. */
    public static void throwUnlessSettled(List<Outcome> outcomes) {
        Outcome worst = outcomes.stream().reduce(Outcome.DONE, Outcome::orWorse);
        if (!worst.isSettled()) {
            throw new Setback(worst.verdict() == Verdict.RETRY ? Verdict.RETRY : Verdict.STOP, worst.reason());
        }
    }

    public Outcome outcome() {
        return new Outcome(verdict, String.valueOf(getMessage()));
    }
}
