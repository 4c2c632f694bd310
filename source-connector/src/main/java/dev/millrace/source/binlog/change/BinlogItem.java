package dev.millrace.source.binlog.change;

import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Relation;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that the binlog says about the captured tables or the joined documents. */
public sealed interface BinlogItem {
    /** Returns the table or document that the item concerns, or null if it concerns them all. */
    @Nullable
    TableId tableId();

    /** Estimates the memory that the item holds. */
    default long heapBytes() {
        return 100;
    }

    record Changes(CapturedTable table, Moment moment, List<KeyedChange> changes) implements BinlogItem {
        @Override
        public TableId tableId() {
            return table.id();
        }

        @Override
        public long heapBytes() {
            long bytes = 0;
            for (KeyedChange change : changes) {
                bytes += change.heapBytes();
            }
            return bytes;
        }
    }

    /** These rows changed, but the binlog does not have their new values. */
    record StaleKeys(TableId tableId, Collection<RowKey> keys, RereadReason reason) implements BinlogItem {
        @Override
        public long heapBytes() {
            return keys.stream().mapToLong(key -> key.json().length + 100L).sum();
        }
    }

    /** Any row of the table may have changed. */
    record StaleTable(TableId tableId, RereadReason reason) implements BinlogItem {}

    /** Any row of any table may have changed. */
    record AllStale(RereadReason reason) implements BinlogItem {
        @Override
        public @Nullable TableId tableId() {
            return null;
        }
    }

    record Truncated(TableId tableId) implements BinlogItem {}

    /** The table has this schema from here on. A null reason means that its rows need no re-read. */
    record Defined(Relation table, @Nullable RereadReason reason) implements BinlogItem {
        @Override
        public TableId tableId() {
            return table.id();
        }
    }

    /** The table's schema is unknown until it is {@link Defined} or {@link Dropped}. */
    record InDoubt(TableId tableId) implements BinlogItem {}

    /** The table cannot be read until it is {@link Defined} or {@link Dropped}, and its documents stay. */
    record Troubled(TableId tableId, TableTrouble trouble, TopicSchema remains) implements BinlogItem {}

    /** Stores a table's creation time in the offset. A null time removes the stored one. */
    record CreationTime(TableId tableId, @Nullable Long seconds) implements BinlogItem {}

    /** The table is gone. {@code remains} has no columns, and serves only to address the sweep's markers. */
    record Dropped(TableId tableId, TopicSchema remains) implements BinlogItem {}
}
