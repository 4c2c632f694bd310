package dev.millrace.sink;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Whether the task has lately been confirmed as its partitions' owner. One that was frozen or cut off may hold records
 * that its successor wrote long ago, and the index forgets a delete's version after a minute: they would bring deleted
 * rows back.
 */
final class Lease {
    private static final long TERM_NANOS = Duration.ofSeconds(8).toNanos();
    private static final long RENEW_AFTER_NANOS = TERM_NANOS / 4;

    private final BooleanSupplier confirmation;
    private final LongSupplier nanos;
    private volatile long askedAt;

    Lease(BooleanSupplier confirmation, LongSupplier nanos) {
        this.confirmation = confirmation;
        this.nanos = nanos;
        askedAt = nanos.getAsLong() - TERM_NANOS;
    }

    /** For the task's thread. The term runs from the question, since the answer may itself be old. */
    void renewIfDue() {
        long now = nanos.getAsLong();
        if (now - askedAt >= RENEW_AFTER_NANOS && confirmation.getAsBoolean()) {
            askedAt = now;
        }
    }

    /** For any thread. */
    boolean holds() {
        return nanos.getAsLong() - askedAt < TERM_NANOS;
    }
}
