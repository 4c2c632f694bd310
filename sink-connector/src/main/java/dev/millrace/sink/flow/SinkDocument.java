package dev.millrace.sink.flow;

import dev.millrace.sink.mapping.DocumentShape;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, and the fields that an index needs for it.
 *
 * @param seq what a sweep compares
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record SinkDocument(
        byte[] json,
        DocumentShape shape,
        long seq,
        @Nullable Join join) {
    /** The value of a {@code join} field. */
    public record Join(String field, String name, @Nullable String parent) {}
}
