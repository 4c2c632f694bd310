package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;

/** A step of the pipeline fails on a record. Only our own steps' messages are known to hold no values. */
public final class PipelineStepException extends RuntimeException {
    private static final long serialVersionUID = 1;

    PipelineStepException(String step, boolean ours, RuntimeException cause) {
        super(step + ": "
                + (ours ? CommandException.describe(cause) : cause.getClass().getSimpleName()));
    }
}
