package dev.millrace.sink.flow;

import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Keeps a task that has been replaced from writing. Such a task, frozen or cut off, may hold records that its successor
 * wrote long ago. The index refuses them by version, but it forgets a delete's version after {@code index.gc_deletes},
 * and an old write would then bring the row back.
 *
 * <p>So the task regularly asks Kafka to confirm that it still owns its partitions. Whatever a successor deletes, it
 * deletes after that question, and the limits of each bulk are counted from the question:
 *
 * <ul>
 *   <li>The bulk is sent within a quarter of {@code gc_deletes}. It is also sent within half of the consumer's
 *       {@code session.timeout.ms}, before Kafka can replace a silent task, which protects records without a version.
 *   <li>The client drops the connection after three quarters of {@code gc_deletes}.
 *   <li>The last quarter is for the server, which may wait a tenth of {@code gc_deletes} for a primary shard.
 * </ul>
 */
public final class WriteFence {
    /** The wait is short, so that an index without a primary shard does not tie up the sink's threads. */
    public static final Duration LONGEST_SHARD_WAIT = Duration.ofSeconds(3);

    /** The permit of a caller that owns no partitions. */
    public static final Permit UNFENCED = gcDeletes -> deadline(System.nanoTime(), gcDeletes);

    private static final int RENEWALS_PER_TERM = 4;

    private final BooleanSupplier askKafka;
    private final LongSupplier nanos;
    private final long longestTermNanos;
    private final AtomicLong shortestTermNanos;
    private volatile long confirmedAt;

    /** A permit is checked at the last moment before each bulk, since the requests before it may take any time. */
    public interface Permit {
        /** Takes the shortest setting of the bulk's indices. Throws {@link RequestFailedException} to refuse. */
        Deadline check(Duration gcDeletes);
    }

    /** When the client gives up, by {@link System#nanoTime}, and the bulk's {@code timeout} parameter. */
    public record Deadline(long nanos, Duration shardWait) {}

    public WriteFence(BooleanSupplier askKafka, Duration sessionTimeout, LongSupplier nanos) {
        this.askKafka = askKafka;
        this.nanos = nanos;
        longestTermNanos = sessionTimeout.toNanos() / 2;
        shortestTermNanos = new AtomicLong(longestTermNanos);
        confirmedAt = nanos.getAsLong() - longestTermNanos;
    }

    /** Only the task's thread calls this. The term runs from the question, since the answer may itself be old. */
    public void renewIfDue() {
        long now = nanos.getAsLong();
        if (now - confirmedAt >= shortestTermNanos.get() / RENEWALS_PER_TERM && askKafka.getAsBoolean()) {
            confirmedAt = now;
        }
    }

    /** A rebalance may take a batch's partitions away within the term, so the permit checks {@code isRevoked} too. */
    Permit permit(BooleanSupplier isRevoked) {
        return gcDeletes -> {
            long term = Math.min(longestTermNanos, gcDeletes.toNanos() / 4);
            shortestTermNanos.accumulateAndGet(term, Math::min);
            long since = confirmedAt;
            if (nanos.getAsLong() - since >= term) {
                throw new RequestFailedException(
                        Verdict.RETRY, "Kafka has not confirmed lately that this task still owns its partitions.");
            } else if (isRevoked.getAsBoolean()) {
                throw new RequestFailedException(Verdict.RETRY, "A rebalance has taken some of these records away.");
            }
            return deadline(since, gcDeletes);
        };
    }

    private static Deadline deadline(long confirmedAt, Duration gcDeletes) {
        Duration shardWait = Collections.min(List.of(gcDeletes.dividedBy(10), LONGEST_SHARD_WAIT));
        return new Deadline(confirmedAt + gcDeletes.toNanos() / 4 * 3, shardWait);
    }
}
