package dev.millrace.sink;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LeaseTest {
    private long second;
    private long secondsToAnswer;
    private boolean owner = true;
    private int questions;
    private final Lease lease = new Lease(this::ask, () -> SECONDS.toNanos(second));

    @Test
    void holdsWithoutABreakAtAFewQuestions() {
        assertThat(lease.holds()).isFalse();
        for (; second < 60; second++) {
            lease.renewIfDue();
            lease.renewIfDue();
            assertThat(lease.holds()).isTrue();
        }
        assertThat(questions).isEqualTo(30);
    }

    @Test
    void lapsesInAFreezeUntilTheTaskIsConfirmedAgain() {
        lease.renewIfDue();
        second += 20;
        assertThat(lease.holds()).isFalse();
        owner = false;
        lease.renewIfDue();
        assertThat(lease.holds()).isFalse();
        owner = true;
        lease.renewIfDue();
        assertThat(lease.holds()).isTrue();
    }

    @Test
    void anAnswerFromBeforeAFreezeCountsForNothing() {
        secondsToAnswer = 20;
        lease.renewIfDue();
        assertThat(lease.holds()).isFalse();
    }

    private boolean ask() {
        questions++;
        second += secondsToAnswer;
        return owner;
    }
}
