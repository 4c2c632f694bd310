package dev.millrace.source.emit;

import dev.millrace.core.Op;
import org.jspecify.annotations.Nullable;

/** The change to one row that becomes one record. The images are JSON, and {@code before} may be unknown. */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
public record KeyedChange(Op op, RowKey key, byte @Nullable [] before, byte @Nullable [] after) {
    /** Roughly the heap that a record's objects take beside its bytes. */
    private static final int OVERHEAD = 600;

    /** Whether there was an old row, and it is unknown. */
    boolean lacksBefore() {
        return before == null && (op == Op.UPDATE || op == Op.DELETE);
    }

    /** The bytes of its key and images. */
    public long size() {
        return (long) key.json().length + (before == null ? 0 : before.length) + (after == null ? 0 : after.length);
    }

    public long heapBytes() {
        return size() + OVERHEAD;
    }
}
