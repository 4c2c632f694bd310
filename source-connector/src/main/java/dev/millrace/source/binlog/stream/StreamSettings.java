package dev.millrace.source.binlog.stream;

import dev.millrace.core.PatternList;
import dev.millrace.source.document.DocumentCatalog;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ColumnSettings;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How to read the binlog.
 *
 * @param replicaId null for a new random one on each connection
 * @param stopsAtGaps whether to fail where changes would get no record of their own
 * @param rereadsAfterFailover whether a task that starts on another server reads all tables again
 * @param skipsUnchanged whether an update that changes no sent column gives no record
 * @param ignoredStatements the other tables whose statement-format writes reach no captured one, as the user says
 */
public record StreamSettings(
        MySqlEndpoint endpoint,
        ColumnSettings columns,
        Predicate<TableId> captures,
        DocumentCatalog documents,
        @Nullable Long replicaId,
        Duration readTimeout,
        boolean stopsAtGaps,
        boolean rereadsAfterFailover,
        boolean skipsUnchanged,
        PatternList ignoredStatements) {
    /** Whether the table's events matter, for its own records or for a document. */
    public boolean follows(TableId table) {
        return captures.test(table) || documents.involves(table);
    }

    /** Whether this table or document has a topic. */
    public boolean emits(TableId id) {
        return DocumentDefinition.isDocument(id) ? documents.declared().contains(id.withoutShard()) : captures.test(id);
    }
}
