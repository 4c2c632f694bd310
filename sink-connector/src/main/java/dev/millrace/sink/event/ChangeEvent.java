package dev.millrace.sink.event;

import dev.millrace.core.Origin;
import dev.millrace.sink.flow.ExternalVersion;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state. The images are structs or maps.
 *
 * @param after null if the row is gone
 * @param seq the record's seq, or another tool's timestamp in nanoseconds, or 0
 * @param plain whether the record is in no known format, so that its key may not identify a row
 */
public record ChangeEvent(
        Origin origin,
        @Nullable Object key,
        @Nullable Object before,
        @Nullable Object after,
        long seq,
        ExternalVersion version,
        boolean plain)
        implements TableEvent {

    public ChangeEvent withVersion(ExternalVersion other) {
        return new ChangeEvent(origin, key, before, after, seq, other, plain);
    }
}
