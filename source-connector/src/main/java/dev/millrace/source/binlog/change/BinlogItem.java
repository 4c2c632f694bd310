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

/** What a stretch of the binlog means for the captured tables. */
public sealed interface BinlogItem {
    /** Null if it is about all tables. */
    @Nullable
    TableId about();

    /** The memory that it holds, roughly. */
    default long heapBytes() {
        return 100;
    }

    record Changes(CapturedTable table, Moment moment, List<KeyedChange> changes) implements BinlogItem {
        @Override
        public TableId about() {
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

    /** These rows changed, and the log does not say to what. */
    record StaleKeys(TableId about, Collection<RowKey> keys, RereadReason reason) implements BinlogItem {
        @Override
        public long heapBytes() {
            return keys.stream().mapToLong(key -> key.json().length + 100L).sum();
        }
    }

    /** Any row of the table may have changed. */
    record StaleTable(TableId about, RereadReason reason) implements BinlogItem {}

    /** Any row of any table may have changed. */
    record AllStale(RereadReason reason) implements BinlogItem {
        @Override
        public @Nullable TableId about() {
            return null;
        }
    }

    record Truncated(TableId about) implements BinlogItem {}

    /** The table has this layout from here on. Without a reason, its rows are as they were. */
    record Defined(Relation table, @Nullable RereadReason reason) implements BinlogItem {
        @Override
        public TableId about() {
            return table.id();
        }
    }

    /** The table's layout is unknown until it is {@link Defined} or {@link Dropped}. */
    record InDoubt(TableId about) implements BinlogItem {}

    /** The table cannot be read until it is {@link Defined} or {@link Dropped}, and its documents stay. */
    record Troubled(TableId about, TableTrouble trouble, TopicSchema remains) implements BinlogItem {}

    /** For the offset alone. With null, the table's creation time is forgotten. */
    record CreationTime(TableId about, @Nullable Long seconds) implements BinlogItem {}

    /** {@code remains} has no columns: it is only enough to address a marker. */
    record Dropped(TableId about, TopicSchema remains) implements BinlogItem {}
}
