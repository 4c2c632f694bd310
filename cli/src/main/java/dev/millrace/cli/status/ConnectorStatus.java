package dev.millrace.cli.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connector's status. A figure is null if it could not be found out, or does not apply.
 *
 * @param notes why figures are missing
 * @param troubledTables the cause and the remedy for each table that a source leaves out, or that a sink cannot bring
 *     up to date
 */
record ConnectorStatus(
        String connector,
        String state,
        int tasksRunning,
        int tasks,
        @Nullable Lag lag,
        @Nullable Load load,
        @Nullable Long deadLetters,
        @Nullable String error,
        List<String> notes,
        List<String> troubledTables) {
    record Lag(long amount, Unit unit) {}

    enum Unit {
        BYTES,
        RECORDS
    }

    /** The rows are those of the pending tables, and {@code rowsExpected} is the server's estimate. */
    record Load(int tables, int tablesPending, long rowsDone, long rowsExpected) {}

    boolean needsAttention() {
        return !state.equals("RUNNING") || !troubledTables.isEmpty() || (deadLetters != null && deadLetters > 0);
    }
}
