package dev.millrace.sink.flow;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WriteFenceTest {
    private long second;
    private long secondsToAnswer;
    private boolean owner = true;
    private int questions;
    private final WriteFence fence = new WriteFence(this::ask, Duration.ofSeconds(16), () -> SECONDS.toNanos(second));

    @Test
    void holdsWithoutABreakAtAFewQuestions() {
        assertThat(holds()).isFalse();
        for (; second < 60; second++) {
            fence.renewIfDue();
            fence.renewIfDue();
            assertThat(holds()).isTrue();
        }
        assertThat(questions).isEqualTo(30);
    }

    @Test
    void lapsesInAFreezeUntilTheTaskIsConfirmedAgain() {
        fence.renewIfDue();
        second += 20;
        assertThat(holds()).isFalse();
        owner = false;
        fence.renewIfDue();
        assertThat(holds()).isFalse();
        owner = true;
        fence.renewIfDue();
        assertThat(holds()).isTrue();
    }

    @Test
    void anAnswerFromBeforeAFreezeCountsForNothing() {
        secondsToAnswer = 20;
        fence.renewIfDue();
        assertThat(holds()).isFalse();
    }

    @Test
    void aBulkEndsBeforeTheIndexCanForgetADeleteSinceTheConfirmation() {
        fence.renewIfDue();
        second = 7;
        assertThat(deadline(Duration.ofMinutes(1)))
                .contains(new WriteFence.Deadline(SECONDS.toNanos(45), Duration.ofSeconds(3)));
    }

    @Test
    void isRenewedSoonerForAnIndexWithAShortMemory() {
        fence.renewIfDue();
        second = 1;
        assertThat(deadline(Duration.ofSeconds(4))).isEmpty();
        fence.renewIfDue();
        assertThat(deadline(Duration.ofSeconds(4)))
                .contains(new WriteFence.Deadline(SECONDS.toNanos(4), Duration.ofMillis(400)));
    }

    @Test
    void lapsesBeforeAShortSessionCanEnd() {
        WriteFence brief = new WriteFence(this::ask, Duration.ofSeconds(6), () -> SECONDS.toNanos(second));
        brief.renewIfDue();
        second = 3;
        assertThatThrownBy(() -> brief.permit(() -> false).check(Duration.ofMinutes(1)))
                .hasMessageContaining("not confirmed");
    }

    @Test
    void refusesABatchThatARebalanceHasTaken() {
        fence.renewIfDue();
        assertThatThrownBy(() -> fence.permit(() -> true).check(Duration.ofMinutes(1)))
                .hasMessageContaining("rebalance");
    }

    private Optional<WriteFence.Deadline> deadline(Duration gcDeletes) {
        try {
            return Optional.of(fence.permit(() -> false).check(gcDeletes));
        } catch (RequestFailedException e) {
            return Optional.empty();
        }
    }

    private boolean holds() {
        return deadline(Duration.ofMinutes(1)).isPresent();
    }

    private boolean ask() {
        questions++;
        second += secondsToAnswer;
        return owner;
    }
}
