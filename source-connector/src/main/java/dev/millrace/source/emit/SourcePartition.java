package dev.millrace.source.emit;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Connect's source partitions, and the offset that its next record carries. */
public final class SourcePartition {
    final Map<String, ?> partition;

    @Nullable
    Map<String, ?> offset;

    /** {@code offset} is where the task began, since a record's offset takes the stored one's place. */
    public SourcePartition(Map<String, ?> partition, @Nullable Map<String, ?> offset) {
        this.partition = partition;
        this.offset = offset;
    }
}
