package dev.millrace.core;

import java.time.Duration;

/** Spaces reads out, so that they bring at most so many rows a second. Any thread may use it. */
public final class Throttle {
    private static final int READS_PER_SECOND = 4;

    private final int rowsPerSecond;
    private double readyAt = Long.MIN_VALUE;

    /** A rate of 0 means no limit. */
    public Throttle(int rowsPerSecond) {
        this.rowsPerSecond = rowsPerSecond;
    }

    /** How many rows to ask for at once, so that the load is even. */
    public int batch(int most) {
        return rowsPerSecond == 0 ? most : Math.max(1, Math.min(most, rowsPerSecond / READS_PER_SECOND));
    }

    /** When the next read may begin, in milliseconds of the clock that {@link #count} is given. */
    public synchronized long readyAt() {
        return (long) Math.ceil(readyAt);
    }

    public synchronized void count(int rows, long readBeganAt) {
        if (rowsPerSecond > 0) {
            readyAt = Math.max(readyAt, (double) readBeganAt) + rows * 1000.0 / rowsPerSecond;
        }
    }

    /** Counts a read that has just ended, for a caller that keeps no clock, and says how long to rest. */
    public synchronized Duration restAfter(int rows) {
        if (rowsPerSecond == 0) {
            return Duration.ZERO;
        }
        long now = System.nanoTime() / 1_000_000;
        // Time spent reading counts towards the rate, but a longer pause does not allow a burst.
        count(rows, now - rows * 1000L / rowsPerSecond);
        return Duration.ofMillis(Math.max(0, readyAt() - now));
    }
}
