package dev.millrace.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A failed task is a finding, unless Connect failed it for reasons of its own. Those are restarted, and counted. */
final class Supervisor {
    // With exactly-once support, Connect never retries a transaction that was fenced, aborted or timed out.
    private static final Pattern CONNECTS_OWN = Pattern.compile("ProducerFencedException|InvalidProducerEpochException"
            + "|InvalidTxnStateException|Failed to perform zombie fencing"
            + "|org\\.apache\\.kafka\\.common\\.errors\\.TimeoutException");
    private static final Wait RESTART = Wait.upTo(Duration.ofSeconds(20));

    private final List<Connector> connectors;
    private final Timeline timeline;
    private int restarts;

    Supervisor(List<Connector> connectors, Timeline timeline) {
        this.connectors = connectors;
        this.timeline = timeline;
    }

    static boolean isConnectsOwn(String trace) {
        return !trace.contains("dev.millrace.") && CONNECTS_OWN.matcher(trace).find();
    }

    void look() {
        for (Connector connector : connectors) {
            JsonNode status = connector.status();
            judge(connector.name(), status.path("connector"));
            for (JsonNode task : status.path("tasks")) {
                if (judge(connector.name(), task)) {
                    restarts++;
                    timeline.note("restarting a task of %s that Connect failed: %s"
                            .formatted(connector.name(), messages(task, " / ")));
                    String path = "/connectors/" + connector.name() + "/restart?includeTasks=true&onlyFailed=true";
                    Time.insist(() -> connector.worker().request("POST", path));
                    // It may fail again at once in the same way, and then the next look restarts it.
                    Time.refusal(() -> RESTART.until(
                            "the restart shows",
                            () -> connector.status().path("tasks").valueStream().noneMatch(task::equals)));
                }
            }
        }
    }

    /** A rebalance restarts failed tasks unasked, so their failures show only in the status topic. */
    void lookBack(Topics topics) {
        topics.read(Cluster.GROUP + "-status", record -> {
            String key = new String(record.key(), UTF_8);
            if (record.value() != null && connectors.stream().anyMatch(connector -> key.contains(connector.name()))) {
                judge(key, Json.parse(new String(record.value(), UTF_8)));
            }
        });
    }

    int restarts() {
        return restarts;
    }

    /** Says whether it needs a restart. */
    private boolean judge(String name, JsonNode status) {
        if (!status.path("state").asText().equals("FAILED")) {
            return false;
        }
        String trace = status.path("trace").asText();
        if (!isConnectsOwn(trace)) {
            timeline.keep("failed-task.txt", trace);
            throw new Finding(name + " failed: " + messages(status, "\n"));
        }
        return true;
    }

    private static String messages(JsonNode status, String separator) {
        return status.path("trace")
                .asText()
                .lines()
                .filter(line -> !line.startsWith("\t"))
                .collect(Collectors.joining(separator));
    }
}
