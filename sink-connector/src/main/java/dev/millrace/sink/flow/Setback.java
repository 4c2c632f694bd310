package dev.millrace.sink.flow;

import dev.millrace.sink.flow.Outcome.Verdict;

/** A request failed as a whole, and all that depended on it shares the outcome. */
public final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Verdict verdict;

    public Setback(Verdict verdict, String reason) {
        super(reason);
        this.verdict = verdict;
    }

    public Outcome outcome() {
        return new Outcome(verdict, String.valueOf(getMessage()));
    }
}
