package dev.millrace.sink.read;

import dev.millrace.core.Origin;
import dev.millrace.sink.flow.ExternalVersion;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state. The images are structs or maps.
 *
 * @param after null if the row is gone
 * @param seq its place in the source's order, or the nearest thing that the source gives; 0 if there is none
 * @param plain for a record in no known format: only its topic names its table, and its key may not name a row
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

    /** The same change, to be written whatever the seq of the document that is there. */
    public ChangeEvent overriding() {
        return new ChangeEvent(
                origin, key, before, after, seq, new ExternalVersion(ExternalVersion.Rule.OVERRIDE, seq), plain);
    }
}
