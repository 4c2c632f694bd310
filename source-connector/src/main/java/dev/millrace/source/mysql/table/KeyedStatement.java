package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that can be read for some of its keys.
 *
 * @param root the table that its keys come from, keyed as the result is; null if only the whole result tells its keys
 * @param sql gives the statement's text for the roots that meet a condition
 */
public record KeyedStatement(
        String database, CapturedTable result, @Nullable CapturedTable root, Function<RootCondition, String> sql) {
    /** Returns a derived table that has at least the rows with these keys. */
    FromClause rowsOf(List<RowKey> keys) {
        CapturedTable keyed = root;
        return from(keyed == null ? RootCondition.ALL : columns -> new KeyConditions(keyed, columns).anyOf(keys));
    }

    FromClause from(RootCondition roots) {
        return FromClause.ofQuery(sql.apply(roots), List.of());
    }
}
