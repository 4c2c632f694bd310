package dev.millrace.sink;

import java.util.OptionalLong;

/** Tells whether a topic is compacted. It may throw Kafka's {@code TimeoutException}. */
interface TopicCompaction {
    /** Compaction is taken not to have reached a record that is younger than this. */
    long MIN_AGE_MILLIS = 60_000;

    /** How long the topic keeps a tombstone at least, or empty if it is not compacted. */
    OptionalLong tombstoneMillis(String topic);
}
