package dev.millrace.sink.read;

import dev.millrace.core.Origin;
import dev.millrace.sink.flow.Version;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state. The images are structs or maps.
 *
 * @param after null if the row is gone
 * @param seq its place in the source's order, or the nearest thing that the source gives; 0 if there is none
 * @param originIsGuessed for a bare tombstone, whose topic is all that names its table
 */
public record Change(
        Origin origin,
        @Nullable Object key,
        @Nullable Object before,
        @Nullable Object after,
        long seq,
        Version version,
        boolean originIsGuessed)
        implements Event {}
