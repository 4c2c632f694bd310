package dev.millrace.sink.flow;

import java.util.random.RandomGenerator;

/** The settings for how much the sink sends at once, how much it buffers, and how long it waits. */
public record BulkSettings(
        int batchSize,
        long batchBytes,
        int inFlight,
        long bufferBytes,
        long lingerMillis,
        long backoffMillis,
        long maxBackoffMillis) {
    /** The wait doubles with each failure, and is randomly cut by up to half so that tasks do not retry in step. */
    long backoff(int failures, RandomGenerator random) {
        long ceiling = Math.min(maxBackoffMillis, backoffMillis << Math.min(failures - 1, 30));
        return ceiling - random.nextLong(ceiling / 2 + 1);
    }
}
