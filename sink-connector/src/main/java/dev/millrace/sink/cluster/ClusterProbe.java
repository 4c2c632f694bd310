package dev.millrace.sink.cluster;

import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.ConfigDef;

/** Repeats validation's connection check, so that an outage shows in the metrics of a task that has nothing to write. */
public final class ClusterProbe implements AutoCloseable {
    private static final long REST_SECONDS = 20;

    private final SearchClient client;
    private final SearchConnection connection;
    private final SinkMetrics metrics;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "millrace-sink-probe"));
    private long writtenBefore;

    @SuppressWarnings("FutureReturnValueIgnored") // The check returns its failures, and does not throw them.
    public ClusterProbe(SearchClient client, SearchConnection connection, SinkMetrics metrics) {
        this.client = client;
        this.connection = connection;
        this.metrics = metrics;
        thread.scheduleWithFixedDelay(this::probe, REST_SECONDS, REST_SECONDS, TimeUnit.SECONDS);
    }

    /** A cluster that has taken writes since the last probe is not asked. */
    void probe() {
        long written = metrics.get(SinkMetric.WRITTEN);
        boolean answers = written > writtenBefore
                || ConnectionCheck.passes(client, connection, new ParsedSettings(new ConfigDef(), Map.of()));
        writtenBefore = written;
        metrics.set(SinkMetric.CLUSTER_UNREACHABLE, answers ? 0 : 1);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
