package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Connect says of a connector and its tasks.
 *
 * @param tasks each task's state, such as {@code RUNNING}
 * @param error why the connector or a task failed
 */
public record ConnectorState(String connector, List<String> tasks, Optional<String> error) {
    /** The state of a connector that does not exist, or has not started yet. */
    public static final ConnectorState UNKNOWN = new ConnectorState("UNASSIGNED", List.of(), Optional.empty());

    private static final String RUNNING = "RUNNING";
    private static final String FAILED = "FAILED";
    private static final String CAUSE = "Caused by: ";

    static ConnectorState of(JsonNode status) {
        List<JsonNode> tasks = status.path("tasks").valueStream().toList();
        Optional<String> error = Stream.concat(Stream.of(status.path("connector")), tasks.stream())
                .filter(part -> part.path("state").asText().equals(FAILED))
                .findFirst()
                .map(part -> reason(part.path("trace").asText()));
        List<String> states =
                tasks.stream().map(task -> task.path("state").asText()).toList();
        return new ConnectorState(status.at("/connector/state").asText(), states, error);
    }

    public boolean isRunning() {
        return summary().equals(RUNNING);
    }

    public boolean isRunningOrSuspended() {
        return isRunning() || isSuspended();
    }

    public boolean isStopped() {
        return connector.equals("STOPPED") && tasks.isEmpty();
    }

    /** Whether no task is left, after a stop or a failure. */
    boolean hasEnded() {
        return isStopped() || (error.isPresent() && tasks.isEmpty());
    }

    /** Whether someone has paused or stopped the connector. */
    public boolean isSuspended() {
        return connector.equals("PAUSED") || connector.equals("STOPPED");
    }

    /** Says why the connector of this name does not run, unless it does. */
    public Optional<String> whyIdle(String name) {
        String ending = error.map(reason -> ": " + reason).orElse(".");
        return isRunning() ? Optional.empty() : Optional.of(name + " is " + summary() + ending);
    }

    /** One word for the connector and its tasks together. */
    public String summary() {
        if (error.isPresent()) {
            return FAILED;
        } else if (!connector.equals(RUNNING)) {
            return connector;
        }
        return tasks.stream()
                .filter(task -> !task.equals(RUNNING))
                .findFirst()
                .orElse(tasks.isEmpty() ? "STARTING" : RUNNING);
    }

    /** The first message in a stack trace that says more than Connect's wrappers do. */
    private static String reason(String trace) {
        return Stream.of(trace.split("\\R(?=" + CAUSE + ")"))
                .map(exception -> exception
                        .split("\\R\\s+(at |\\.\\.\\. \\d)", 2)[0]
                        .replaceFirst("^(" + CAUSE + ")?([\\w$]+\\.[\\w.$]+: )*", "")
                        .strip()
                        .replaceAll("\\s*\\R\\s*", " "))
                .filter(message -> !message.matches(
                        "(Exiting WorkerSinkTask|Tolerance exceeded|Unrecoverable exception from producer).*|"))
                .findFirst()
                .orElse("The worker's log has the reason.");
    }
}
