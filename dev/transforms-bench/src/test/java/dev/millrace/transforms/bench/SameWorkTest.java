package dev.millrace.transforms.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A ratio means something only if both sides do the work. */
class SameWorkTest {
    @ParameterizedTest
    @CsvSource({"rename, '\"contact\":\"user0@example.com\"'", "date, '\"created_ms\":\"2025-01-01T00:00:00.001Z\"'"})
    void bothSidesWriteTheSameMessage(String job, String member) {
        assertThat(firstMessage("millrace", job)).contains(member).isEqualTo(firstMessage("stock", job));
    }

    @Test
    void theSplitSplits() {
        assertThat(firstMessage("millrace", "split")).contains("\"tags\":[\"t0\",\"t0\",\"t0\"]");
    }

    private static String firstMessage(String maker, String job) {
        TransformsBenchmark benchmark = new TransformsBenchmark();
        benchmark.maker = maker;
        benchmark.job = job;
        benchmark.setUp();
        return new String(benchmark.message(), UTF_8);
    }
}
