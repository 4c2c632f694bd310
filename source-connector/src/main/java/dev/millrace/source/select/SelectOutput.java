package dev.millrace.source.select;

import org.jspecify.annotations.Nullable;

/**
 * One column of a query block's result.
 *
 * @param expression without its alias; for a column that comes from a {@code *}, that star
 * @param column null unless the expression is a plain column
 */
record SelectOutput(
        QueryBlock block,
        String name,
        SqlSpan expression,
        @Nullable ColumnRef column) {
    boolean isFromStar() {
        return QueryBlock.isStar(expression);
    }
}
