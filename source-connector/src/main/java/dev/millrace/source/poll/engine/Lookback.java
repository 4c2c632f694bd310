package dev.millrace.source.poll.engine;

import java.util.function.LongSupplier;

/** How far the windows of one task look back, and the memory that they share. */
public final class Lookback {
    final long millis;
    final int minRows;
    final SentRows.Allowance allowance;
    /** Only has to run steadily. */
    final LongSupplier clock;

    Lookback(long millis, int minRows, SentRows.Allowance allowance, LongSupplier clock) {
        this.millis = millis;
        this.minRows = minRows;
        this.allowance = allowance;
        this.clock = clock;
    }
}
