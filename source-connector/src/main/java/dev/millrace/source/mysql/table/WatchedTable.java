package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One use of a table by a document, with all that decides what a change to it costs.
 *
 * @param usedColumns the columns that documents depend on, and perhaps other names
 * @param excludes tells from the used columns that a row is sure not to count; null if any row may
 * @param path null if no equalities lead to the root table
 */
public record WatchedTable(
        CapturedTable table,
        List<String> usedColumns,
        @Nullable Predicate<JsonNode> excludes,
        @Nullable RootPath path) {
    /** Returns the use as text, which goes into a stored fingerprint. */
    public String signature() {
        return table.id().quoted() + usedColumns + (path == null ? "" : path.signature());
    }
}
