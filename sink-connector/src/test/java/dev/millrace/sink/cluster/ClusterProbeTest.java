package dev.millrace.sink.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.testbed.SearchProxy;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterProbeTest {
    private final AtomicInteger status = new AtomicInteger(503);
    private final SearchProxy cluster = new SearchProxy(request -> new SearchProxy.Reply(status.get(), "{}"));
    private final SearchConnection connection = SearchConnection.parse(new ParsedSettings(
                    SearchConnection.define(new ConfigDef()), Map.of(SearchConnection.URL, cluster.url())))
            .orElseThrow();
    private final SearchClient client = new SearchClient(connection);
    private final SinkMetrics metrics = new SinkMetrics();
    private final ClusterProbe probe = new ClusterProbe(client, connection, metrics);

    @AfterEach
    void close() {
        probe.close();
        client.close();
        cluster.close();
    }

    /** A role that covers only the sink's own indices gets 403. */
    @ParameterizedTest
    @CsvSource({"404, 0", "403, 0", "429, 0", "401, 1", "502, 1"})
    void followsTheLatestAnswer(int answer, long unreachable) {
        assertThat(probe()).isOne();
        status.set(answer);
        assertThat(probe()).isEqualTo(unreachable);
    }

    @Test
    void asksOnlyOnceTheWritesHaveStopped() {
        metrics.add(SinkMetric.WRITTEN, 1);
        assertThat(probe()).isZero();
        assertThat(cluster.requests()).isEmpty();
        assertThat(probe()).isOne();
    }

    private long probe() {
        probe.probe();
        return metrics.get(SinkMetric.CLUSTER_UNREACHABLE);
    }
}
