package dev.millrace.source.stream;

import dev.millrace.source.server.TableId;
import java.util.function.Predicate;

/** Which tables are followed, how their names are spelled, and their layouts. */
record CapturedTables(Predicate<TableId> filter, Names names, Layouts layouts) {
    boolean captures(TableId table) {
        return filter.test(table);
    }
}
