package dev.millrace.sink.cluster;

import java.time.Duration;

/**
 * The time limits of one bulk. Any delete that overtakes a bulk is sent after Kafka last confirmed that the task owns its
 * partitions, and the index remembers that delete for {@code index.gc_deletes}. So the bulk must have taken effect or
 * ended within that time of the confirmation. The client gets three quarters of it. The rest is for the server, which
 * waits for a missing primary shard for a tenth at most.
 *
 * @param nanos when the client gives up, by {@link System#nanoTime}
 * @param shardWait the bulk's {@code timeout} parameter
 */
public record BulkDeadline(long nanos, Duration shardWait) {
    /** It is short, so that an index without a primary shard does not tie up the sink's threads. */
    static final Duration LONGEST_SHARD_WAIT = Duration.ofSeconds(3);

    public static BulkDeadline after(long confirmedAtNanos, Duration gcDeletes) {
        Duration tenth = gcDeletes.dividedBy(10);
        return new BulkDeadline(
                confirmedAtNanos + gcDeletes.dividedBy(4).multipliedBy(3).toNanos(),
                tenth.compareTo(LONGEST_SHARD_WAIT) < 0 ? tenth : LONGEST_SHARD_WAIT);
    }
}
