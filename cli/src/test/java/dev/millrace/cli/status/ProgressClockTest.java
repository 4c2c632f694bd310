package dev.millrace.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressClockTest {
    private final AtomicLong seconds = new AtomicLong();
    private final ProgressClock clock = new ProgressClock(() -> seconds.get() * 1_000_000_000);

    @Test
    void theTimeLeftFollowsFromTheSpeedSoFar() {
        assertThat(after(0, 1000).describe())
                .isEqualTo("[##------------------] 10% load of shop.item, 1,000 of ~10,000 rows");
        assertThat(after(100, 2500).describe())
                .endsWith("25% load of shop.item, 2,500 of ~10,000 rows, about 8 min left");
    }

    @Test
    void workThatBeginsAnewOrOutgrowsItsEstimateHasNoTimeLeft() {
        after(0, 5000);
        Progress anew = after(10, 100);
        assertThat(anew.secondsLeft()).isNull();
        assertThat(clock.hasAdvanced(anew)).isFalse();
        assertThat(after(10, 12_000).describe()).endsWith("99% load of shop.item, 12,000 of ~12,000 rows");
    }

    private Progress after(long more, long done) {
        seconds.addAndGet(more);
        return clock.note(Progress.LOAD, "shop.item", done, 10_000);
    }
}
