package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Map;

/** The start and the end of a run's connectors. */
final class Connectors {
    private Connectors() {}

    static void createStopped(Connector connector, Map<String, String> settings) {
        String body = Json.write(Map.of("name", connector.name(), "config", settings, "initial_state", "STOPPED"));
        JsonNode reply = connector.worker().request("POST", "/connectors", body);
        if (reply.has("error_code")) {
            throw new TestbedException(
                    connector.name() + " was refused: " + reply.path("message").asText());
        }
        connector.stop();
    }

    static void startAndWait(Connector connector, Map<String, String> settings) {
        connector.start(settings);
        Wait.upTo(Duration.ofMinutes(5))
                .every(Duration.ofMillis(50))
                .watching(connector)
                .until(
                        connector.name() + " runs",
                        () -> connector.status().at("/tasks/0/state").asText().equals("RUNNING"));
    }

    static void remove(Connector connector) {
        connector.requireHealthy();
        connector.stop();
        connector.delete();
    }
}
