package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row at one moment.
 *
 * @param key null where the binlog left out a key column
 * @param json null where the binlog left out a column, or gave only the edits to a JSON value
 */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
public record RowImage(@Nullable RowKey key, byte @Nullable [] json) {
    /** The size of the JSON of its key and its row. */
    public long bytes() {
        return (key == null ? 0L : key.json().length) + (json == null ? 0 : json.length);
    }

    /** Whether both images are whole, and have the same key and the same row. */
    public boolean isSameAs(@Nullable RowImage other) {
        return other != null && key != null && key.equals(other.key) && json != null && Arrays.equals(json, other.json);
    }
}
