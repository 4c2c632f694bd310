package dev.millrace.source.binlog.change;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.table.RowImage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message from the binlog thread or the re-read thread to the task's thread. */
public sealed interface TaskMessage {
    /** The binlog thread has connected. This message comes before any batch. */
    record Connected(long serverNanos) implements TaskMessage {}

    /**
     * All items between the previous batch's position and this batch's.
     *
     * @param commitMillis the server's time of the last transaction read, or 0 at the binlog's end
     */
    record BinlogBatch(List<BinlogItem> items, StreamPosition place, long commitMillis, long heapBytes)
            implements TaskMessage {}

    /** The position to resume from, and the barrier that a re-read must wait for. */
    record StreamPosition(BinlogPosition position, CommitBarrier barrier) {}

    sealed interface Answer extends TaskMessage {}

    /**
     * The committed rows that a read found.
     *
     * @param unsettled keys that an uncommitted transaction is changing; the stream may have passed it already
     */
    record Rows(List<RowImage> rows, List<RowKey> unsettled, Extent extent) implements Answer {}

    /** The read cannot be served now. */
    record TryLater() implements Answer {}

    /** Another session has locked a table that the read needs. */
    record Locked() implements Answer {}

    /** The rows as they are now give a statement no result. */
    record Refused(TableTrouble trouble) implements Answer {}

    /** The changed embedded rows belong to so many documents that a pass is cheaper. */
    record TooManyKeys() implements Answer {}

    record Failed(RuntimeException cause) implements TaskMessage {}

    /** How far a read got. */
    sealed interface Extent {}

    /** A chunk's end. {@code tableRows} is the server's estimate for a pass's first chunk, and otherwise -1. */
    record ChunkExtent(@Nullable String cursor, boolean last, long tableRows) implements Extent {}

    /** The keys that were read, and those to queue again in place of the other requested ones. */
    record KeysExtent(List<RowKey> done, List<RowKey> left) implements Extent {
        public static KeysExtent first(int count, List<RowKey> all) {
            return new KeysExtent(all.subList(0, count), all.subList(count, all.size()));
        }
    }
}
