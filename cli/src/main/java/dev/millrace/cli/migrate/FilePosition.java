package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;

/** A place in a file. Lines and columns count from 1. */
record FilePosition(String file, int line, int column) {
    /** Returns an error at this place. The problem must quote no value, since that could be a password. */
    CommandException failure(String problem) {
        return new CommandException("%s, line %d, column %d: %s".formatted(file, line, column, problem));
    }
}
