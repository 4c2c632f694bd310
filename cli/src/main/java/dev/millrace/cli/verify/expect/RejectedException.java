package dev.millrace.cli.verify.expect;

import dev.millrace.cli.console.Failure;

/** A step of the pipeline fails on a record. Only our own steps' messages are known to hold no values. */
public final class RejectedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RejectedException(String step, boolean ours, RuntimeException cause) {
        super(step + ": " + (ours ? Failure.describe(cause) : cause.getClass().getSimpleName()));
    }
}
