package dev.millrace.sink.api.model;

import org.jspecify.annotations.Nullable;

/**
 * One table's way into one index, or into one family of indices.
 *
 * @param table the origin that its documents are stamped with
 * @param indices the index, or a pattern where the name depends on the row
 * @param via for a pattern, the template behind it, which tells our documents from others that the pattern finds
 * @param shared whether other tables may write the same ids, so that a delete must look before it strikes
 */
public record Destination(
        String table,
        String indices,
        @Nullable String via,
        boolean shared,
        @Nullable String pipeline) {
    /** For a delete whose table is a guess. */
    public Destination cautious() {
        return new Destination(table, indices, via, true, pipeline);
    }

    /** The table if it must be alone in its index, and otherwise null. */
    public @Nullable String owner() {
        return shared ? null : table;
    }
}
