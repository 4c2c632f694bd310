package dev.millrace.source.emit;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Connect's source partitions, and the offset that its next record carries. */
public final class SourcePartition {
    final Map<String, ?> partition;

    @Nullable
    Map<String, ?> offset;

    /** {@code offset} must be the stored one, since each record's offset replaces that. Null removes it. */
    public SourcePartition(Map<String, ?> partition, @Nullable Map<String, ?> offset) {
        this.partition = partition;
        this.offset = offset;
    }
}
