package dev.millrace.sink;

import dev.millrace.sink.cluster.BulkDeadline;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Whether the task has lately been confirmed as its partitions' owner. One that was frozen or cut off may hold records
 * that its successor wrote long ago, and the index forgets a delete's version after {@code index.gc_deletes}: they would
 * bring deleted rows back.
 */
final class OwnershipLease {
    private static final long LONGEST_TERM_NANOS = Duration.ofSeconds(8).toNanos();

    private final BooleanSupplier confirmation;
    private final LongSupplier nanos;
    /** The lease is renewed often enough for the index with the shortest memory. */
    private final AtomicLong shortestTermNanos = new AtomicLong(LONGEST_TERM_NANOS);

    private volatile long askedAt;

    OwnershipLease(BooleanSupplier confirmation, LongSupplier nanos) {
        this.confirmation = confirmation;
        this.nanos = nanos;
        askedAt = nanos.getAsLong() - LONGEST_TERM_NANOS;
    }

    /** For the task's thread. The term runs from the question, since the answer may itself be old. */
    void renewIfDue() {
        long now = nanos.getAsLong();
        if (now - askedAt >= shortestTermNanos.get() / 4 && confirmation.getAsBoolean()) {
            askedAt = now;
        }
    }

    /** The limits of a bulk to indices with this {@code gc_deletes}, or empty if none may be sent now. For any thread. */
    Optional<BulkDeadline> deadline(Duration gcDeletes) {
        long term = Math.min(LONGEST_TERM_NANOS, gcDeletes.toNanos() / 4);
        shortestTermNanos.accumulateAndGet(term, Math::min);
        long since = askedAt;
        return nanos.getAsLong() - since < term ? Optional.of(BulkDeadline.after(since, gcDeletes)) : Optional.empty();
    }
}
