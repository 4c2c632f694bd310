package dev.millrace.sink.api.model;

import dev.millrace.core.Origin;
import org.jspecify.annotations.Nullable;

/**
 * One table together with the index, or the family of indices, that it is written to.
 *
 * @param table the table name in the {@code _origin} of its documents
 * @param indices the index, or a pattern where the name depends on the row
 * @param via for a pattern, the template behind it, which tells our documents from others that the pattern finds
 * @param shared whether other tables may write the same ids, so that a delete must first check whose document it is
 * @param upserts whether the table writes only its own fields of each document
 */
public record Destination(
        String table,
        String indices,
        @Nullable String via,
        boolean shared,
        @Nullable String pipeline,
        boolean upserts) {
    public Destination(String table, String indices, @Nullable String via, boolean shared, @Nullable String pipeline) {
        this(table, indices, via, shared, pipeline, false);
    }

    /** Returns the destination for a delete whose table is only guessed from its topic. */
    public Destination asShared() {
        return new Destination(table, indices, via, true, pipeline, upserts);
    }

    /** The table if it must be alone in its index, and otherwise null. The shards of a document count as one. */
    public @Nullable String owner() {
        if (shared) {
            return null;
        }
        int shard = table.indexOf(Origin.BEFORE_SHARD);
        return shard < 0 ? table : table.substring(0, shard);
    }

    /** Whether no other table, and no other shard, may write to its index. */
    public boolean isAlone() {
        return table.equals(owner());
    }
}
