package dev.millrace.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DriftMetricsTest {
    @Test
    void servesTheLastResultOnLoopbackAndKeepsItThroughAFailure() throws IOException {
        try (DriftMetrics metrics = new DriftMetrics(" 0 ")) {
            assertThat(metrics.url()).startsWith("http://127.0.0.1:");
            assertThat(scrape(metrics.url())).doesNotContain("millrace_verify");

            VerifySummary.Table table = new VerifySummary.Table(9, Map.of(DifferenceKind.STALE, 2L));
            metrics.publish(new VerifySummary(Map.of("a.\"b", table), null, List.of("stopped"), Map.of(), List.of()));
            String drift = "millrace_verify_differences{kind=\"stale\",table=\"a.\\\"b\"} 2";
            assertThat(scrape(metrics.url()))
                    .contains(drift, "\nmillrace_verify_caught_up 0", "\nmillrace_verify_failed 0");

            metrics.publishFailure();
            assertThat(scrape(metrics.url())).contains(drift, "\nmillrace_verify_failed 1");
        }
    }

    @Test
    void refusesWhatIsNoPort() {
        assertThatThrownBy(() -> new DriftMetrics("70000")).hasMessageContaining("--metrics takes a port");
    }

    static String scrape(String url) throws IOException {
        try (InputStream text =
                URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }
}
