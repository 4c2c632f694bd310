package dev.millrace.source.emit;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Notices that the whole process has stood still, as when it is frozen or its collector pauses. For any thread. */
final class StallDetector {
    /** Below any session time-out, less the heartbeat's interval, that a worker is likely to have. */
    private static final Duration LEAST = Duration.ofSeconds(4);

    private static final long TICK_MILLIS = 1_000;

    private final LongSupplier nanos;
    private long lookedAt;
    private long endedAt;
    private int count;

    StallDetector(LongSupplier nanos) {
        this.nanos = nanos;
        lookedAt = nanos.getAsLong();
    }

    /** For a thread that waits on nothing else. */
    void watch() throws InterruptedException {
        while (true) {
            Thread.sleep(TICK_MILLIS);
            count();
        }
    }

    /** It includes one that has only just ended, whichever thread wakes first. */
    synchronized int count() {
        long now = nanos.getAsLong();
        if (now - lookedAt >= LEAST.toNanos()) {
            count++;
            endedAt = now;
        }
        lookedAt = now;
        return count;
    }

    synchronized Duration sinceLast() {
        count();
        return Duration.ofNanos(lookedAt - endedAt);
    }
}
