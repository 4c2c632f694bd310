package dev.millrace.source.select;

import java.util.Optional;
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

    /** Returns the column that all of this one's values are among: the plain column, or that in a MIN or a MAX. */
    Optional<ColumnRef> valuesFrom() {
        SqlSpan call = expression.unwrapped();
        return call.function().matches("MIN|MAX|ANY_VALUE")
                ? block.column(call.arguments())
                : Optional.ofNullable(column);
    }
}
