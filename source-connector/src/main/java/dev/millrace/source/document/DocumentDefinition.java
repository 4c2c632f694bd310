package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import java.time.Duration;
import java.util.List;

/** A joined document as the settings declare it, before any table has been looked at. */
public final class DocumentDefinition {
    final String name;
    final DocumentPart root;
    final int maxBytes;
    /** A migration may drop a column in one statement and add it again in the next. */
    final Duration timeToMend;

    private final List<DocumentPart> parts;

    DocumentDefinition(String name, DocumentPart root, int maxBytes, Duration timeToMend) {
        this.name = name;
        this.root = root;
        this.maxBytes = maxBytes;
        this.timeToMend = timeToMend;
        parts = root.withDescendants().toList();
    }

    /** Documents stand beside tables in the offset, under a database that no table can have. */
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
