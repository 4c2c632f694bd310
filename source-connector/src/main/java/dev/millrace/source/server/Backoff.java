package dev.millrace.source.server;

import org.apache.kafka.common.utils.ExponentialBackoff;

/** Waits longer after each failure in a row. */
public final class Backoff {
    private static final ExponentialBackoff DELAYS = new ExponentialBackoff(100, 2, 10_000, 0.2);

    private int failures;

    public void pause() throws InterruptedException {
        Thread.sleep(DELAYS.backoff(failures++));
    }

    public void reset() {
        failures = 0;
    }
}
