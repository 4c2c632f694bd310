package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import java.time.Duration;
import java.util.List;

/**
 * A joined document as the settings declare it, before any table has been looked at.
 *
 * @param parts all its parts, beginning with the root
 * @param columnWait how long a missing column is waited for, since a migration may drop it and add it again
 */
public record DocumentDefinition(String name, List<DocumentPart> parts, int maxBytes, Duration columnWait) {
    DocumentPart root() {
        return parts.get(0);
    }

    /** The offset lists documents beside tables, under an empty database name, which no table can have. */
    public static boolean isDocument(TableId id) {
        return id.db().isEmpty();
    }

    public TableId id() {
        return new TableId("", name);
    }

    /** Whether a column that this table gains, or renames, appears in the documents without being listed. */
    public boolean showsAllColumnsOf(TableId table) {
        return parts.stream()
                .anyMatch(part -> part.mayMean(table)
                        && part.role() == DocumentPart.Role.ROWS
                        && part.columns().isEmpty());
    }

    public boolean involves(TableId table) {
        return parts.stream().anyMatch(part -> part.mayMean(table));
    }
}
