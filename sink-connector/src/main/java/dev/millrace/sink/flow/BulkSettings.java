package dev.millrace.sink.flow;

import java.util.random.RandomGenerator;

/** How much the sink sends at once, holds and waits. */
public record BulkSettings(
        int batchSize,
        long batchBytes,
        int inFlight,
        long bufferBytes,
        long lingerMillis,
        long backoffMillis,
        long maxBackoffMillis) {
    /** Doubles with each failure, and falls anywhere in its upper half so that tasks do not retry in step. */
    long backoff(int failures, RandomGenerator random) {
        long ceiling = Math.min(maxBackoffMillis, backoffMillis << Math.min(failures - 1, 30));
        return ceiling - random.nextLong(ceiling / 2 + 1);
    }
}
