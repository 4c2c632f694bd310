package dev.millrace.source.change;

import dev.millrace.source.table.Key;
import dev.millrace.source.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One bounded step of a re-read. Each gets one {@link Message.Answer}. */
public sealed interface Read {
    Table table();

    Barrier barrier();

    record OfChunk(Table table, Barrier barrier, @Nullable String after, int maxRows) implements Read {}

    record OfKeys(Table table, Barrier barrier, List<Key> keys) implements Read {}
}
