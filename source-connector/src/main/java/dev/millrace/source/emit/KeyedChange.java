package dev.millrace.source.emit;

import dev.millrace.core.Op;
import org.jspecify.annotations.Nullable;

/** What one record will say of one key. The images are JSON; {@code before} may be unknown. */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
public record KeyedChange(Op op, RowKey key, byte @Nullable [] before, byte @Nullable [] after) {
    /** About what the objects around the bytes take, on their way to the producer. */
    private static final int OVERHEAD = 600;

    /** The bytes of its key and images. */
    public long size() {
        return (long) key.json().length + (before == null ? 0 : before.length) + (after == null ? 0 : after.length);
    }

    public long heapBytes() {
        return size() + OVERHEAD;
    }
}
