package dev.millrace.source.binlog.change;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.RowImage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the two reading threads hand to the task's thread. */
public sealed interface TaskMessage {
    /** The binlog is open. It comes before any {@link LogBatch}. */
    record Connected(long serverNanos) implements TaskMessage {}

    /**
     * Everything between the last batch's position and this one's.
     *
     * @param commitMillis the server's time of the last transaction read, or 0 if the log has no more
     */
    record LogBatch(List<BinlogItem> items, Place place, long commitMillis, long heapBytes) implements TaskMessage {}

    /** Where the stream stands: where to go on from, and what a read must wait for. */
    record Place(BinlogPosition position, CommitBarrier barrier) {}

    sealed interface Answer extends TaskMessage {}

    /**
     * Committed rows.
     *
     * @param unsettled keys that a transaction is changing, which may be one that the stream has passed already
     */
    record Rows(List<RowImage> rows, List<RowKey> unsettled, Extent extent) implements Answer {}

    /** The read cannot be served now. */
    record TryLater() implements Answer {}

    /** Another session has locked a table that the read needs. */
    record Locked() implements Answer {}

    /** The changes to embedded rows lead to more documents than are worth listing. */
    record TooManyKeys() implements Answer {}

    record Failed(RuntimeException cause) implements TaskMessage {}

    /** How far a read got. */
    sealed interface Extent {}

    /** {@code tableRows} is the server's estimate, which comes with a pass's first chunk and is otherwise -1. */
    record UpTo(@Nullable String cursor, boolean last, long tableRows) implements Extent {}

    /** {@code left} takes the place of those keys that were asked for and are not {@code done}. */
    record Keys(List<RowKey> done, List<RowKey> left) implements Extent {
        public static Keys first(int count, List<RowKey> all) {
            return new Keys(all.subList(0, count), all.subList(count, all.size()));
        }
    }
}
