package dev.millrace.source.emit;

import java.util.concurrent.ThreadLocalRandom;

/** Waits longer after each failure in a row. */
public final class Backoff {
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 10_000;

    private long millis = FIRST_MILLIS;

    public void pause() throws InterruptedException {
        Thread.sleep(nextMillis());
    }

    /** Returns the next wait, for a caller that has other things to do meanwhile. */
    public long nextMillis() {
        long wait = ThreadLocalRandom.current().nextLong(millis / 2, millis);
        millis = Math.min(LONGEST_MILLIS, millis * 2);
        return wait;
    }

    public void reset() {
        millis = FIRST_MILLIS;
    }
}
