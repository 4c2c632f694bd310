package dev.millrace.source.binlog.merge;

import org.jspecify.annotations.Nullable;

/**
 * A read of a whole table that has begun.
 *
 * @param below the next seq when it began: a document that is still older at its end has no row
 * @param fingerprint of the layout that the cursor belongs to
 * @param cursor null until the first chunk has been emitted
 */
public record PassProgress(
        long below, long fingerprint, @Nullable String cursor) {}
