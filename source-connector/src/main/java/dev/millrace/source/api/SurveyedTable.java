package dev.millrace.source.api;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table or a view, for someone who has yet to choose what to capture.
 *
 * @param rows the server's estimate
 * @param key empty if the table cannot be captured
 * @param references its foreign keys to tables of the same database
 * @param isReadable whether a document's statement may select from it
 * @param problem why it cannot be captured, with the remedy
 */
public record SurveyedTable(
        String name,
        long rows,
        long bytes,
        List<TypedColumn> columns,
        List<String> key,
        List<Reference> references,
        boolean isReadable,
        @Nullable String problem) {
    /** {@code type} is the bare type, such as {@code varchar}. */
    public record TypedColumn(String name, String type) {}

    /** {@code columns} match the {@code parentColumns} by position. */
    public record Reference(List<String> columns, String parent, List<String> parentColumns) {}

    public static String quote(String name) {
        return TableId.quote(name);
    }
}
