package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;

/** A transform or converter fails on a record. Other people's messages are left out, as they may hold row values. */
public final class PipelineStepException extends RuntimeException {
    PipelineStepException(String step, boolean ours, RuntimeException cause) {
        super(step + ": "
                + (ours ? CommandException.describe(cause) : cause.getClass().getSimpleName()));
    }
}
