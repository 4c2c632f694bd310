package dev.millrace.sink.flow;

import dev.millrace.sink.flow.Outcome.Verdict;
import java.util.List;

/** A request failed as a whole, and all that depended on it shares the outcome. */
public final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Outcome outcome;

    public Setback(Verdict verdict, String reason) {
        this(new Outcome(verdict, reason));
    }

    public Setback(Outcome outcome) {
        super(outcome.reason());
        this.outcome = outcome;
    }

    /** For removals that no single record asked for, and that therefore cannot be dead letters. */
    public static void throwUnlessSettled(List<Outcome> outcomes) {
        Outcome worst = outcomes.stream().reduce(Outcome.DONE, Outcome::orWorse);
        if (!worst.isSettled()) {
            Verdict verdict = worst.verdict() == Verdict.RETRY ? Verdict.RETRY : Verdict.STOP;
            throw new Setback(new Outcome(verdict, worst.reason()).ofOneIndex(worst.isOfOneIndex()));
        }
    }

    public Outcome outcome() {
        return outcome;
    }
}
