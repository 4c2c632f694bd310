package dev.millrace.cli.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.console.CommandException;
import dev.millrace.elasticsearch.SearchException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class SearchRetrierTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final List<String> told = new ArrayList<>();
    private final SearchRetrier retrier = new SearchRetrier(HOUR, told::add);

    @Test
    void asksAgainAndSaysSoOnce() {
        retrier.retry(failing());
        assertThat(retrier.failedWithin(HOUR)).isFalse();
        assertThat(retrier.retry(
                        failing(new SearchException("Busy."), new SearchException("Some shards did not answer."))))
                .isEqualTo("answer");
        assertThat(told).containsExactly("Waiting for the search cluster. Busy.");
        assertThat(retrier.failedWithin(HOUR)).isTrue();
        assertThat(retrier.failedWithin(Duration.ZERO)).isFalse();
    }

    @Test
    void doesNotWaitForAClusterThatHasNeverAnswered() {
        assertThatThrownBy(() -> retrier.retry(failing(new SearchException("Refused."))))
                .isInstanceOf(CommandException.class)
                .hasMessageStartingWith("Refused. Check that it is up");
    }

    @Test
    void doesNotWaitForWhatWillNotPass() {
        retrier.retry(failing());
        assertThatThrownBy(() -> retrier.retry(failing(new SearchException("Forbidden.", false))))
                .isInstanceOf(CommandException.class)
                .hasMessage("Forbidden.");
    }

    private static Supplier<String> failing(SearchException... failures) {
        Queue<SearchException> left = new ArrayDeque<>(List.of(failures));
        return () -> {
            if (!left.isEmpty()) {
                throw left.remove();
            }
            return "answer";
        };
    }
}
