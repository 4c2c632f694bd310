package dev.millrace.cli.migrate.model;

import dev.millrace.cli.console.Failure;

/** A place in a file, counted from 1. */
public record Spot(String file, int line, int column) {
    /** The problem must quote no value, which could be a password. */
    public Failure failure(String problem) {
        return new Failure("%s, line %d, column %d: %s".formatted(file, line, column, problem));
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
