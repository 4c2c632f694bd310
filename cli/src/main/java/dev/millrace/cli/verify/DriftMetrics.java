package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the latest verification to Prometheus. There are no figures before the first, since 0 would mean no drift. */
final class DriftMetrics implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?:?(\\d{1,5})");
    private static final int MAX_PORT = 65_535;
    private static final String FAILED = "millrace_verify_failed";

    private final String host;
    private final HTTPServer server;
    private volatile MetricSnapshots latest = MetricSnapshots.of();

    DriftMetrics(String address) {
        Matcher parts = ADDRESS.matcher(address.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw new CommandException("--metrics takes a port, or a host and a port, as in 9464 or 0.0.0.0:9464.");
        }
        host = parts.group(1) == null ? "127.0.0.1" : parts.group(1);
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> latest);
        try {
            server = HTTPServer.builder()
                    .hostname(host)
                    .port(Integer.parseInt(parts.group(2)))
                    .registry(registry)
                    .buildAndStart();
        } catch (IOException e) {
            String fault = "Cannot listen on " + address + " (" + CommandException.describe(e) + ").";
            throw new CommandException(fault + " Give another port with --metrics.", e);
        }
    }

    String url() {
        return "http://" + host + ":" + server.getPort() + "/metrics";
    }

    void publish(VerifySummary summary) {
        GaugeSnapshot.Builder drift =
                gauge("millrace_verify_differences", "Differences between a table and its index.");
        GaugeSnapshot.Builder rows = gauge("millrace_verify_rows", "Rows compared.");
        summary.tables().forEach((name, table) -> {
            rows.dataPoint(point(table.rows(), "table", name));
            table.differences()
                    .forEach((kind, count) -> drift.dataPoint(point(count, "table", name, "kind", kind.toString())));
        });
        boolean inStep = summary.doubt() == null && summary.idle().isEmpty();
        int refused = summary.refusals().size();
        long now = Instant.now().getEpochSecond();
        latest = MetricSnapshots.of(
                drift.build(),
                rows.build(),
                single("millrace_verify_caught_up", "1 if the pipeline ran and had caught up.", inStep ? 1 : 0),
                single("millrace_verify_refused_tables", "Tables that cannot be verified.", refused),
                single("millrace_verify_last_result_timestamp_seconds", "When these figures were taken.", now),
                failed(0));
    }

    /** Publishes that a verification has failed. The last result stays, with its time. */
    void publishFailure() {
        MetricSnapshots.Builder kept = MetricSnapshots.builder().metricSnapshot(failed(1));
        latest.stream()
                .filter(metric -> !metric.getMetadata().getName().equals(FAILED))
                .forEach(kept::metricSnapshot);
        latest = kept.build();
    }

    @Override
    public void close() {
        server.close();
    }

    private static GaugeSnapshot failed(long value) {
        return single(FAILED, "1 if the latest run ended in an error.", value);
    }

    private static GaugeSnapshot single(String name, String help, long value) {
        return gauge(name, help).dataPoint(point(value)).build();
    }

    private static GaugeSnapshot.Builder gauge(String name, String help) {
        return GaugeSnapshot.builder().name(name).help(help);
    }

    private static GaugeDataPointSnapshot point(long value, String... labels) {
        return GaugeDataPointSnapshot.builder()
                .labels(Labels.of(labels))
                .value((double) value)
                .build();
    }
}
