package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.select.SelectStatement;
import dev.millrace.source.select.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A document as the settings declare it, or as it is for one shard and the present views. No table's columns have been
 * looked at.
 *
 * @param parts all its parts, beginning with the root. For a statement, the root's table is the one that tells the shards.
 * @param statement gives the root's rows; null if those are a table's
 * @param columnWait how long a missing column is waited for, since a migration may drop it and add it again
 * @param fault why its views cannot be used, or null
 */
public record DocumentDefinition(
        String name,
        List<DeclaredPart> parts,
        @Nullable SelectStatement statement,
        int maxBytes,
        Duration columnWait,
        Shard shard,
        @Nullable String fault) {
    DeclaredPart root() {
        return parts.get(0);
    }

    /** The offset lists documents beside tables, under an empty database name, which no table can have. */
    public static boolean isDocument(TableId id) {
        return id.db().isEmpty();
    }

    public TableId id() {
        return idOf(name, shard);
    }

    static TableId idOf(String name, Shard shard) {
        return new TableId("", shard.values().isEmpty() ? name : name + '/' + shard);
    }

    boolean isShard() {
        return !shard.values().isEmpty();
    }

    /** Whether a fault pauses this document, instead of stopping the task. One shard or statement must not stop all others. */
    boolean pausesAtFaults() {
        return statement != null || isShard() || fault != null;
    }

    /** The documents are said to come from a table of this name. */
    TableId originTable() {
        return new TableId(statement == null ? root().table().db() : statement.database(), name);
    }

    /** Lists the tables that it reads, as they are written, and no views. */
    List<TableId> tables() {
        return Stream.concat(
                        parts.stream().map(DeclaredPart::table),
                        statement == null ? Stream.empty() : statement.tables().stream())
                .filter(table -> !readsView(table))
                .distinct()
                .toList();
    }

    public boolean involves(TableId table) {
        return tables().stream().anyMatch(table::equalsIgnoreCase);
    }

    /** Lists the tables whose new or renamed columns appear in the documents without being listed. */
    List<TableId> tablesShownWhole() {
        Stream<TableId> whole = parts.stream()
                .skip(statement == null ? 0 : 1)
                .filter(part ->
                        part.role() == DeclaredPart.Role.ROWS && part.columns().isEmpty())
                .map(DeclaredPart::table);
        return Stream.concat(
                        whole, statement != null && statement.hasStar() ? statement.tables().stream() : Stream.empty())
                .toList();
    }

    /** Lists the tables that are read by their keys, which those of a statement are not. */
    List<TableId> keyedTables() {
        return parts.stream()
                .skip(statement == null ? 0 : 1)
                .map(DeclaredPart::table)
                .toList();
    }

    boolean readsView(TableId view) {
        return statement != null && statement.views().contains(view);
    }

    /** Whether the other is this definition, worked out again from views that have not changed. */
    boolean isSameAs(DocumentDefinition other) {
        return Objects.equals(fault, other.fault) && signature().equals(other.signature());
    }

    private String signature() {
        return statement == null ? "" : statement.signature();
    }
}
