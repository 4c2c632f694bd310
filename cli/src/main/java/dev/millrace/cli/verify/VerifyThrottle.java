package dev.millrace.cli.verify;

import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Spaces out reads. For any number of threads. */
public final class VerifyThrottle {
    private static final int READS_PER_SECOND = 4;

    private final int perSecond;
    private long freeAt = System.nanoTime();

    /** 0 means no limit. */
    VerifyThrottle(int perSecond) {
        this.perSecond = perSecond;
    }

    /** How many to read at once, so that the load is even. */
    public int batch(int most) {
        return perSecond == 0 ? most : Math.max(1, Math.min(most, perSecond / READS_PER_SECOND));
    }

    /** Waits until so many would have been read at the rate. */
    public void pay(int count) {
        if (perSecond > 0) {
            Waiting.pause(Duration.ofNanos(reserve(count)));
        }
    }

    private synchronized long reserve(int count) {
        long now = System.nanoTime();
        long cost = TimeUnit.SECONDS.toNanos(count) / perSecond;
        // The read's own time counts, but no more than that.
        freeAt = Math.max(freeAt - now, -cost) + now + cost;
        return Math.max(0, freeAt - now);
    }
}
