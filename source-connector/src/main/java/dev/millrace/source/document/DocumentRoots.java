package dev.millrace.source.document;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.sql.WhereClause;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.KeySampler;
import dev.millrace.source.mysql.table.KeyedStatement;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at the root rows behind a document, for the commands that inspect a pipeline. It needs a transaction. */
public record DocumentRoots(ReadSession session, JoinedDocument document) {
    /** See {@link KeySampler}. A statement whose keys are no table's has none. */
    public List<RowKey> sampleKeys() throws SQLException {
        CapturedTable root = storedRoot();
        return root == null
                ? List.of()
                : new KeySampler(session.connection(), root)
                        .keys().stream().map(document.shard::added).toList();
    }

    /** The fields of a key that tell its shard. */
    public Set<String> shardFields() {
        return document.definition.shard().values().keySet();
    }

    /** Says why this key has no document, unless that is only because its root row does not exist. */
    public Optional<String> whyNoDocument(RowKey documentKey) throws SQLException {
        List<RowKey> key = List.of(document.shard.removed(documentKey));
        CapturedTable root = storedRoot();
        if (root != null && session.rows().keysWhere(root, root, key, 1).isEmpty()) {
            return Optional.empty();
        }
        KeyedStatement statement = document.statement;
        if (statement == null) {
            return Optional.of(document.rootId() + " has the row, but it does not meet "
                    + document.definition.root().where().sql() + ".");
        }
        List<String> failed = failedConditions(statement, key);
        if (!failed.isEmpty()) {
            return Optional.of("The row exists, but it does not meet the statement's condition "
                    + String.join(", nor ", failed) + ".");
        }
        return Optional.ofNullable(root)
                .map(
                        table -> table.id() + " has the row, but the statement gives none for it."
                                + " No single condition of its WHERE is the cause, so look at its inner joins, its HAVING and its views.");
    }

    /** Runs the statement with each condition of its WHERE alone. */
    private List<String> failedConditions(KeyedStatement statement, List<RowKey> key) throws SQLException {
        Set<String> conditions = new LinkedHashSet<>();
        // The first run has no condition, and collects them all.
        if (!givesRow(statement, key, condition -> {
            conditions.add(condition);
            return true;
        })) {
            return List.of();
        }
        List<String> failed = new ArrayList<>();
        for (String tried : conditions) {
            if (!givesRow(statement, key, condition -> !condition.equals(tried))) {
                failed.add(tried.replaceAll("\\s+", " "));
            }
        }
        return failed;
    }

    /** The conditions that pick the root always stay. */
    private boolean givesRow(KeyedStatement statement, List<RowKey> key, Predicate<String> unwanted)
            throws SQLException {
        KeyedStatement edited =
                new KeyedStatement(statement.database(), statement.result(), statement.root(), roots -> {
                    List<String> picks = new ArrayList<>();
                    String sql = statement.sql().apply(columns -> {
                        picks.add(roots.on(columns));
                        return picks.get(picks.size() - 1);
                    });
                    return new WhereClause(sql)
                            .without(condition -> picks.stream()
                                            .noneMatch(pick -> pick.contains(condition) || condition.contains(pick))
                                    && unwanted.test(condition));
                });
        return !session.rows().byKeys(edited, key, Long.MAX_VALUE).rows().isEmpty();
    }

    private @Nullable CapturedTable storedRoot() {
        return document.statement == null ? document.root : document.statement.root();
    }
}
