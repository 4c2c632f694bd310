package dev.millrace.source.binlog.merge;

import org.jspecify.annotations.Nullable;

/**
 * How far a running pass has got.
 *
 * @param below the next seq when the pass began; a document that is still older at its end has no row
 * @param fingerprint identifies the table schema that the cursor belongs to
 * @param cursor null until the first chunk has been emitted
 * @param isLoad whether it is the table's first load, which is not paced
 * @param rows how many it has read, for {@code millrace status}
 */
public record PassProgress(
        long below, long fingerprint, @Nullable String cursor, boolean isLoad, long rows) {
    PassProgress at(long newFingerprint, @Nullable String newCursor, int moreRows) {
        return new PassProgress(below, newFingerprint, newCursor, isLoad, rows + moreRows);
    }
}
