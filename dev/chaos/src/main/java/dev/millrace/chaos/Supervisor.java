package dev.millrace.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A failed task is a finding, unless Connect failed it for reasons of its own. Those are restarted, and counted. */
final class Supervisor {
    // With exactly-once support, Connect never retries a transaction that was fenced, aborted or timed out.
    private static final Pattern CONNECTS_OWN = Pattern.compile("ProducerFencedException|InvalidProducerEpochException"
            + "|InvalidTxnStateException|zombie fencing"
            + "|org\\.apache\\.kafka\\.common\\.errors\\.TimeoutException");
    private static final Wait RESTART = Wait.upTo(Duration.ofSeconds(20));

    private final List<Connector> connectors;
    private final List<Worker> workers;
    private final Timeline timeline;
    private int restarts;

    Supervisor(List<Connector> connectors, List<Worker> workers, Timeline timeline) {
        this.workers = workers;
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
                    restart(
                            connector,
                            task.path("id").asInt(),
                            task.path("trace").asText());
                    // It may fail again at once in the same way, and then the next look restarts it.
                    Time.refusal(() -> RESTART.until(
                            "the restart shows",
                            () -> connector.status().path("tasks").valueStream().noneMatch(task::equals)));
                }
            }
        }
    }

    /** When two workers report on one task, the word of the one that stopped it can replace that of its failure. */
    void lookIntoLogs() {
        for (Connector connector : connectors) {
            for (Worker worker : workers) {
                DeadTasks.in(worker.log(), connector.name()).forEach((task, trace) -> {
                    requireConnectsOwn(connector.name(), trace);
                    restart(connector, task, trace);
                });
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

    private void restart(Connector connector, int task, String trace) {
        restarts++;
        timeline.note(
                "restarting a task of %s that Connect failed: %s".formatted(connector.name(), messages(trace, " / ")));
        String path = "/connectors/%s/tasks/%d/restart".formatted(connector.name(), task);
        Time.insist(() -> connector.worker().request("POST", path));
    }

    /** Says whether it needs a restart. */
    private boolean judge(String name, JsonNode status) {
        boolean failed = status.path("state").asText().equals("FAILED");
        if (failed) {
            requireConnectsOwn(name, status.path("trace").asText());
        }
        return failed;
    }

    private void requireConnectsOwn(String name, String trace) {
        if (!isConnectsOwn(trace)) {
            timeline.keep("failed-task.txt", trace);
            throw new Finding(name + " failed: " + messages(trace, "\n"));
        }
    }

    private static String messages(String trace, String separator) {
        return trace.lines().filter(line -> !line.startsWith("\t")).collect(Collectors.joining(separator));
    }
}
