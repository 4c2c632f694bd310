package dev.millrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One connector, through its worker's REST interface. */
public record Connector(Worker worker, String name) {
    /** Creates the connector or changes its settings; returns the reason if validation refuses them. */
    public Optional<String> offer(Map<String, String> settings) {
        JsonNode reply = worker.request("PUT", path("/config"), Json.write(settings));
        Optional<String> refusal = refusal(reply);
        if (refusal.isEmpty()) {
            // A worker that is still starting answers 404, with no body.
            if (!reply.has("config")) {
                throw new TestbedException("The worker did not take the settings of " + name);
            }
            resume();
        }
        return refusal;
    }

    /** As {@link #offer}, and a refusal is a failure. */
    public void start(Map<String, String> settings) {
        offer(settings).ifPresent(reason -> {
            throw new TestbedException(name + " was refused: " + reason);
        });
    }

    public void resume() {
        worker.request("PUT", path("/resume"));
    }

    /** Waits until the tasks are gone; they commit their offsets as they go. */
    public void stop() {
        if (worker.request("PUT", path("/stop")).path("error_code").asInt() == 404) {
            return;
        }
        Wait.upTo(Duration.ofMinutes(1)).until(name + " has stopped", this::isStopped);
    }

    public boolean isStopped() {
        JsonNode status = status();
        return status.at("/connector/state").asText().equals("STOPPED")
                && status.path("tasks").isEmpty();
    }

    public void delete() {
        worker.request("DELETE", path(""));
    }

    /** The committed offsets, in the form that {@link #alterOffsets} takes. */
    public JsonNode offsets() {
        return worker.request("GET", path("/offsets"));
    }

    /** For a stopped connector; returns the reason if it refuses them. */
    public Optional<String> alterOffsets(JsonNode offsets) {
        return refusal(worker.request("PATCH", path("/offsets"), offsets.toString()));
    }

    /** For a stopped connector; returns the reason if it refuses. */
    public Optional<String> resetOffsets() {
        return refusal(worker.request("DELETE", path("/offsets")));
    }

    public JsonNode status() {
        return worker.request("GET", path("/status"));
    }

    /** The messages of the exception that stopped the connector or a task, causes included. */
    public Optional<String> failure() {
        JsonNode status = status();
        return Stream.concat(
                        Stream.of(status.path("connector")),
                        status.path("tasks").valueStream())
                .filter(part -> part.path("state").asText().equals("FAILED"))
                .findFirst()
                .map(part -> part.path("trace")
                        .asText()
                        .lines()
                        .filter(line -> !line.matches("\\s+(at |\\.\\.\\. ).*"))
                        .collect(Collectors.joining("\n")));
    }

    public void requireHealthy() {
        failure().ifPresent(reason -> {
            throw new TestbedException(name + " failed: " + reason);
        });
    }

    private static Optional<String> refusal(JsonNode reply) {
        return reply.has("error_code") ? Optional.of(reply.path("message").asText()) : Optional.empty();
    }

    private String path(String tail) {
        return "/connectors/" + name + tail;
    }
}
