package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.JmxExporter;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Prometheus;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.VerifyProcess;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A real Prometheus scrapes a real worker through the examples in {@code examples/monitoring}. */
class MonitoringIT {
    private static final Path FOLDER = Project.root().resolve("examples/monitoring");
    private static final Path RULES = FOLDER.resolve("prometheus-rules.yaml");
    private static final String WINDOW = "12s";
    private static final Wait PATIENT = Wait.upTo(AlertCauses.PATIENCE);

    private final Set<String> fired = new TreeSet<>();

    @Test
    void eachAlertFiresByItsCauseAndEachGraphHasData() {
        assertThat(Prometheus.checkRules(RULES)).contains("SUCCESS");
        Stack shared = SharedStack.withoutStrayPasses();
        JmxExporter exporter = new JmxExporter();
        Jvm jvm = exporter.addTo(Jvm.LIGHT.with("-XX:+UseSerialGC"), FOLDER.resolve("jmx-exporter.yaml"));
        try (Worker worker = Worker.start(shared.broker(), Project.plugins(), jvm, Map.of());
                AlertCauses causes = new AlertCauses(shared.with(worker));
                VerifyProcess verify = new VerifyProcess(causes.verifiedSink());
                Prometheus prometheus = Prometheus.start(shortened(read(RULES)), exporter.port(), verify.port())) {
            try {
                causes.startHealthy();
                verify.restart();
                PATIENT.until(
                        "verify has a result",
                        () -> !prometheus
                                .query("millrace_verify_caught_up == 1")
                                .isEmpty());
                awaitSilence(prometheus, ".*");

                awaitAlerts(prometheus, causes.causeAll(), causes::keepWriting);
                awaitSilence(prometheus, causes.falseAlarms());
                assertThat(dashboardQueries())
                        .isNotEmpty()
                        .allSatisfy(query ->
                                assertThat(prometheus.graph(query)).as(query).anyMatch(value -> !value.equals("NaN")));
                // MonitoringTest checks the names of the connectors' own metrics.
                assertThat(inRules("((?:kafka_connect|millrace_verify)_\\w+)"))
                        .isNotEmpty()
                        .allSatisfy(name ->
                                assertThat(prometheus.graph(name)).as(name).isNotEmpty());

                worker.kill();
                awaitAlerts(
                        prometheus,
                        List.of(
                                "MillraceNoWorker ",
                                "MillraceScrapeFailed " + worker.host() + ":" + exporter.port(),
                                "MillraceVerifyIncomplete " + verify.host() + ":" + verify.port()),
                        () -> {});
            } finally {
                SharedStack.saveLog(worker, "MonitoredWorker");
                SharedStack.saveLog(verify, "MonitoredVerify");
            }
        }
        assertThat(fired.stream().map(alert -> alert.split(" ")[0]))
                .as("the alerts that the test has a cause for")
                .containsAll(inRules("- alert: (\\w+)"));
    }

    private static List<String> inRules(String pattern) {
        return Pattern.compile(pattern)
                .matcher(read(RULES))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    /**
     * Cuts limits, waits and short windows to seconds. A wait of hours stays longer than a window, so one event does not
     * fill it. Long windows stay, so that an alert about a single event still fires when a busy machine gets to look.
     */
    private static String shortened(String rules) {
        return rules.replaceAll("> \\d00\\b", "> 5")
                .replaceAll("\\[(5|10)m]", "[" + WINDOW + "]")
                .replaceAll("for: \\d+m", "for: 3s")
                .replaceAll("for: \\d+h", "for: 15s");
    }

    private void awaitAlerts(Prometheus prometheus, List<String> expected, Runnable meanwhile) {
        Set<String> awaited = new TreeSet<>(expected);
        PATIENT.every(Duration.ofSeconds(1)).untilNoProblem(() -> {
            meanwhile.run();
            List<String> firing = firing(prometheus);
            awaited.removeAll(firing);
            return awaited.isEmpty() ? Optional.empty() : Optional.of(awaited + " did not fire, only " + firing);
        });
        fired.addAll(expected);
    }

    private static void awaitSilence(Prometheus prometheus, String pattern) {
        PATIENT.untilNoProblem(() -> firing(prometheus).stream()
                .filter(alert -> alert.matches(pattern))
                .findFirst()
                .map(alert -> alert + " fires without its cause"));
    }

    private static List<String> firing(Prometheus prometheus) {
        List<JsonNode> alerts = prometheus.firing();
        assertThat(alerts)
                .allSatisfy(alert -> assertThat(alert.at("/annotations/summary").asText())
                        .as("a summary, in which a missing label leaves a gap")
                        .doesNotContain("<error", "  ", " ,", " .")
                        .doesNotStartWith(" "));
        return alerts.stream().map(MonitoringIT::title).toList();
    }

    /** The alert's name, and what it is about. */
    private static String title(JsonNode alert) {
        JsonNode labels = alert.path("labels");
        return labels.path("alertname").asText() + " "
                + Stream.of("connector", "table", "instance")
                        .filter(labels::has)
                        .map(label -> labels.path(label).asText())
                        .findFirst()
                        .orElse("");
    }

    /** Its variables are filled in as Grafana does for "All". */
    private static List<String> dashboardQueries() {
        JsonNode dashboard = Json.parse(read(FOLDER.resolve("grafana-dashboard.json")));
        String choices = dashboard
                .at("/templating/list/1/query")
                .asText()
                .replaceAll("label_values\\((\\w+), (\\w+)\\)", "$1{$2!=\"\"}");
        return Stream.concat(Stream.of(choices), dashboard.findValuesAsText("expr").stream())
                .map(query -> query.replace("$connector", ".*").replace("$__rate_interval", WINDOW))
                .toList();
    }

    private static String read(Path file) {
        return attempt("read " + file, () -> Files.readString(file));
    }
}
