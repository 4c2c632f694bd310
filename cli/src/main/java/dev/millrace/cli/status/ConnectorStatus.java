package dev.millrace.cli.status;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connector's status, which the checks fill in. A figure is null if it could not be found out, or does not apply. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class ConnectorStatus {
    final String connector;
    final String state;
    final int tasksRunning;
    final int tasks;
    final @Nullable String error;

    @Nullable
    Lag lag;

    @Nullable
    Load load;

    /** Those that still count. */
    @Nullable
    Long deadLetters;

    final List<Progress> progress = new ArrayList<>();

    /** What makes search wrong, each with its remedy. */
    final Set<String> problems = new LinkedHashSet<>();

    /** What could hide a problem, since it could not be looked at. */
    final Set<String> unchecked = new LinkedHashSet<>();

    final Set<String> notes = new LinkedHashSet<>();

    /** Whether a sink's commits or dead letters could not be read. Nothing else shows what it has held or rejected. */
    @JsonIgnore
    boolean isBlind;

    /** {@code seconds} is the age of the oldest change that the connector has yet to pass on. A sink's includes its sources'. */
    record Lag(long amount, Unit unit, long seconds) {}

    enum Unit {
        BYTES,
        RECORDS
    }

    /** The rows are those of the pending tables, and {@code rowsExpected} is the server's estimate. */
    record Load(int tables, int tablesPending, long rowsDone, long rowsExpected) {}

    ConnectorStatus(String name, ConnectorState now) {
        connector = name;
        state = now.summary();
        tasksRunning = Collections.frequency(now.tasks(), "RUNNING");
        tasks = now.tasks().size();
        error = now.error().orElse(null);
        if (error != null) {
            problems.add("It has failed: " + error + " Mend the cause, and restart it with millrace apply.");
        } else if (now.isSuspended()) {
            problems.add("It is " + state + ". Resume it with PUT /connectors/" + name + "/resume.");
        } else if (!now.isRunning()) {
            problems.add("It is " + state + ". If that lasts, see the worker's log.");
        }
    }

    /** Notes that a check has failed. An index that cannot be read cannot be searched either, unless we only lack the right. */
    void noteFailure(String what, RuntimeException failure) {
        if (failure.getCause() instanceof SearchException search && !search.lacksPrivilege()) {
            problems.add(what + " cannot be read. " + CommandException.describe(failure)
                    + " Open the index if it is closed, and see the cluster's health.");
        } else {
            unchecked.add(what + ". "
                    + (failure instanceof TableRows.AlteredException
                            ? "It has just been altered."
                            : CommandException.describe(failure)));
        }
    }

    long lagSeconds() {
        return lag == null ? 0 : lag.seconds;
    }
}
