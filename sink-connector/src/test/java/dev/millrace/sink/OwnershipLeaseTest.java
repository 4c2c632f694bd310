package dev.millrace.sink;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sink.cluster.BulkDeadline;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OwnershipLeaseTest {
    private long second;
    private long secondsToAnswer;
    private boolean owner = true;
    private int questions;
    private final OwnershipLease lease = new OwnershipLease(this::ask, () -> SECONDS.toNanos(second));

    @Test
    void holdsWithoutABreakAtAFewQuestions() {
        assertThat(holds()).isFalse();
        for (; second < 60; second++) {
            lease.renewIfDue();
            lease.renewIfDue();
            assertThat(holds()).isTrue();
        }
        assertThat(questions).isEqualTo(30);
    }

    @Test
    void lapsesInAFreezeUntilTheTaskIsConfirmedAgain() {
        lease.renewIfDue();
        second += 20;
        assertThat(holds()).isFalse();
        owner = false;
        lease.renewIfDue();
        assertThat(holds()).isFalse();
        owner = true;
        lease.renewIfDue();
        assertThat(holds()).isTrue();
    }

    @Test
    void anAnswerFromBeforeAFreezeCountsForNothing() {
        secondsToAnswer = 20;
        lease.renewIfDue();
        assertThat(holds()).isFalse();
    }

    @Test
    void aBulkEndsBeforeTheIndexCanForgetADeleteSinceTheConfirmation() {
        lease.renewIfDue();
        second = 7;
        assertThat(lease.deadline(Duration.ofMinutes(1)))
                .contains(new BulkDeadline(SECONDS.toNanos(45), Duration.ofSeconds(3)));
    }

    @Test
    void isRenewedSoonerForAnIndexWithAShortMemory() {
        lease.renewIfDue();
        second = 1;
        assertThat(lease.deadline(Duration.ofSeconds(4))).isEmpty();
        lease.renewIfDue();
        assertThat(lease.deadline(Duration.ofSeconds(4)))
                .contains(new BulkDeadline(SECONDS.toNanos(4), Duration.ofMillis(400)));
    }

    private boolean holds() {
        return lease.deadline(Duration.ofMinutes(1)).isPresent();
    }

    private boolean ask() {
        questions++;
        second += secondsToAnswer;
        return owner;
    }
}
