package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import java.time.Duration;
import java.util.List;

/** A joined document as the settings declare it, before any table has been looked at. */
public final class DocumentDefinition {
    final String name;
    final DocumentPart root;
    final int maxBytes;
    /** How long a missing column is waited for, since a migration may drop it and add it again. */
    final Duration columnWait;

    private final List<DocumentPart> parts;

    DocumentDefinition(String name, DocumentPart root, int maxBytes, Duration columnWait) {
        this.name = name;
        this.root = root;
        this.maxBytes = maxBytes;
        this.columnWait = columnWait;
        parts = root.withDescendants().toList();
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
