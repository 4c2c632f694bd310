package dev.millrace.source.document;

import static java.util.stream.Collectors.joining;

import dev.millrace.core.PatternList;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.select.InvalidSelectException;
import dev.millrace.source.select.SelectStatement;
import dev.millrace.source.select.Shard;
import dev.millrace.source.select.TablePattern;
import dev.millrace.source.select.ViewCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A declared document, which gives one definition for each of its shards. */
final class DocumentTemplate {
    final DocumentDefinition declared;

    private final List<TablePattern> tables;
    private final PatternList acceptedShards;

    /** Each table that this matches is the root of one shard. */
    private final TablePattern root;

    /** {@code acceptedShards} is empty to take all. */
    DocumentTemplate(DocumentDefinition declared, PatternList acceptedShards) {
        this.declared = declared;
        this.acceptedShards = acceptedShards;
        tables = declared.tables().stream().map(TablePattern::new).toList();
        root = new TablePattern(declared.root().table());
    }

    boolean isSharded() {
        return !root.placeholders().isEmpty();
    }

    /** Whether the document names this table, for any of its shards. */
    boolean involves(TableId table) {
        return tables.stream()
                .anyMatch(
                        pattern -> pattern.match(table).filter(this::mayAccept).isPresent());
    }

    /** Returns the shard whose root this table or view is. {@code order_items_7} is no shard of {@code order_${n}}. */
    Optional<Shard> shardOf(TableId table) {
        return root.match(table)
                .filter(shard -> isSharded() && mayAccept(shard))
                .filter(shard -> tables.stream()
                        .noneMatch(other ->
                                other.isNarrowerThan(root) && other.match(table).isPresent()));
    }

    /** Returns the shard that a stored document's name means, if this document still has such a shard. */
    Optional<Shard> storedShard(TableId document) {
        List<String> values = Shard.valuesIn(shardText(document));
        return document.withoutShard().equals(declared.id())
                        && values.size() == root.placeholders().size()
                ? shardOf(Shard.of(root.placeholders(), values).fill(root.written()))
                : Optional.empty();
    }

    static String shardText(TableId document) {
        return document.table().replaceFirst("[^/]*/?", "");
    }

    /** Works out the definition for a shard. {@code earlier} is the one that was in use, if any. */
    DocumentDefinition define(
            Shard shard, @Nullable DocumentDefinition earlier, Connection connection, ViewCatalog views)
            throws SQLException {
        DeclaredPart top = declared.root().in(shard);
        SelectStatement statement = declared.statement();
        try {
            if (statement == null && views.find(top.table()).isPresent()) {
                statement = declared.root().asStatement(List.of());
            }
            // A shard whose root was a view goes with that view.
            boolean lostRootView = earlier != null
                    && earlier.readsView(top.table())
                    && views.find(top.table()).isEmpty();
            if (earlier != null && !(lostRootView && isSharded())) {
                requireViews(earlier, connection, views);
            }
            statement = statement == null ? null : statement.expand(shard, connection, views);
        } catch (InvalidSelectException e) {
            // The last statement that worked stays, so that a view which is missing now is still missed the next time.
            return definition(top, earlier == null ? null : earlier.statement(), shard, e.getMessage());
        }

        return definition(top, statement, shard, null);
    }

    /** A view that is dropped takes no row with it, and migrations drop views to create them again. */
    private static void requireViews(DocumentDefinition earlier, Connection connection, ViewCatalog views)
            throws SQLException {
        SelectStatement statement = earlier.statement();
        for (TableId view : statement == null ? Set.<TableId>of() : statement.views()) {
            if (views.find(view).isEmpty() && !TableProbe.of(connection, view).listed()) {
                throw new InvalidSelectException(
                        "The view " + view + " is gone or hidden, so the documents stay as they"
                                + " are. Create it again, or grant SELECT and SHOW VIEW on it.");
            }
        }
    }

    private DocumentDefinition definition(
            DeclaredPart top, @Nullable SelectStatement statement, Shard shard, @Nullable String fault) {
        return new DocumentDefinition(
                declared.name(),
                top.withDescendants().toList(),
                statement,
                declared.maxBytes(),
                declared.columnWait(),
                shard,
                fault);
    }

    /** A table's name may hold only some of the placeholders, and then it may serve any shard. */
    private boolean mayAccept(Shard shard) {
        return acceptedShards.isEmpty()
                || !shard.values().keySet().containsAll(root.placeholders())
                || acceptedShards.matches(
                        root.placeholders().stream().map(shard.values()::get).collect(joining("/")));
    }
}
