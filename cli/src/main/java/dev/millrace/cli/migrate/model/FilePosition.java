package dev.millrace.cli.migrate.model;

import dev.millrace.cli.console.CommandException;

/** A place in a file, counted from 1. */
public record FilePosition(String file, int line, int column) {
    /** The problem must quote no value, which could be a password. */
    public CommandException failure(String problem) {
        return new CommandException("%s, line %d, column %d: %s".formatted(file, line, column, problem));
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
