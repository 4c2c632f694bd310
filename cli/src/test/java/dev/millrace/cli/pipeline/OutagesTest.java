package dev.millrace.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.console.Failure;
import dev.millrace.sink.flow.Outcome.Verdict;
import dev.millrace.sink.flow.Setback;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class OutagesTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final List<String> told = new ArrayList<>();
    private final Outages outages = new Outages(HOUR, told::add);

    @Test
    void asksAgainAndSaysSoOnce() {
        outages.outlast(failing());
        assertThat(outages.anyWithin(HOUR)).isFalse();
        assertThat(outages.outlast(failing(Outages.passing("Busy."), Outages.partialAnswer())))
                .isEqualTo("answer");
        assertThat(told).containsExactly("Waiting for the search cluster. Busy.");
        assertThat(outages.anyWithin(HOUR)).isTrue();
        assertThat(outages.anyWithin(Duration.ZERO)).isFalse();
    }

    @Test
    void doesNotWaitForAClusterThatHasNeverAnswered() {
        assertThatThrownBy(() -> outages.outlast(failing(Outages.passing("Refused."))))
                .isInstanceOf(Failure.class)
                .hasMessage("Refused.");
    }

    @Test
    void doesNotWaitForWhatWillNotPass() {
        outages.outlast(failing());
        assertThatThrownBy(() -> outages.outlast(failing(new Setback(Verdict.STOP, "Forbidden."))))
                .isInstanceOf(Failure.class)
                .hasMessage("Forbidden.");
    }

    private static Supplier<String> failing(Setback... setbacks) {
        Queue<Setback> left = new ArrayDeque<>(List.of(setbacks));
        return () -> {
            if (!left.isEmpty()) {
                throw left.remove();
            }
            return "answer";
        };
    }
}
