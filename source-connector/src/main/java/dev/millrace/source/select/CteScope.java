package dev.millrace.source.select;

import java.util.List;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** One CTE, in front of those that were declared earlier. A query may name any CTE of such a chain. */
final class CteScope {
    final SqlRewrite declaredIn;
    final String name;
    final SqlSpan query;
    final List<String> columns;
    final boolean mayRecurse;
    final @Nullable QueryBlock outer;
    final @Nullable CteScope earlier;

    /** The use of this CTE whose query is being read, if any. */
    @Nullable
    DerivedTable expanding;

    private @Nullable List<Object> firstUse;

    CteScope(
            SqlRewrite declaredIn,
            WithItem<?> item,
            boolean mayRecurse,
            @Nullable QueryBlock outer,
            @Nullable CteScope earlier) {
        this.declaredIn = declaredIn;
        name = QueryTree.aliasOf(declaredIn.sql, item.getAlias());
        columns = QueryTree.columnsOf(declaredIn.sql, item.getAlias());
        query = declaredIn.sql.inside(QueryTree.positionOf(item.getSelect()));
        this.mayRecurse = mayRecurse;
        this.outer = outer;
        this.earlier = earlier;
    }

    /**
     * Each use reads other rows, so every one after the first gets a copy of the query as a derived table. Not every
     * server lets that have a column list, refer to itself or refer to an outer query.
     */
    boolean needsCopyFor(SqlRewrite source, SqlSpan use) {
        if (firstUse == null) {
            firstUse = List.of(source, use);
        }
        return !firstUse.equals(List.of(source, use)) && columns.isEmpty() && !mayRecurse && outer == null;
    }
}
