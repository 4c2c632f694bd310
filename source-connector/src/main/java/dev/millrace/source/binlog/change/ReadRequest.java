package dev.millrace.source.binlog.change;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bounded step of a re-read. Each request gets exactly one {@link TaskMessage.Answer}. */
public sealed interface ReadRequest {
    Relation table();

    CommitBarrier barrier();

    record OfChunk(
            Relation table, CommitBarrier barrier, @Nullable String after, int maxRows) implements ReadRequest {
        /** A part of the chunk, behind the same barrier. */
        public OfChunk from(@Nullable String cursor, int rows) {
            return new OfChunk(table, barrier, cursor, rows);
        }
    }

    record OfKeys(Relation table, CommitBarrier barrier, List<RowKey> keys) implements ReadRequest {
        public static final int MAX_KEYS = 1000;
    }
}
