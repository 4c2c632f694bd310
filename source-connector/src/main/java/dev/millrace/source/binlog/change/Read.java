package dev.millrace.source.binlog.change;

import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bounded step of a re-read. Each gets one {@link Message.Answer}. */
public sealed interface Read {
    Relation table();

    Barrier barrier();

    record OfChunk(
            Relation table, Barrier barrier, @Nullable String after, int maxRows) implements Read {}

    record OfKeys(Relation table, Barrier barrier, List<Key> keys) implements Read {
        public static final int MOST = 1000;
    }
}
