package dev.millrace.source.select;

import dev.millrace.source.mysql.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.arithmetic.Modulo;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose value reaches a document, followed through derived tables and subqueries to where it is made.
 *
 * @param use the block and the expression where the value is used, which for a derived table's column is outside it
 * @param stored null unless the value is that of a stored column
 * @param skipped the parts of the statement to leave out, so that this expression stands for the result's whole column
 */
record SelectedValue(
        QueryBlock block, SqlSpan span, Use use, @Nullable Column stored, List<SqlSpan> skipped) {
    private static final Pattern GIVES_BOOLEAN =
            Pattern.compile("EXISTS|ISNULL|REGEXP_LIKE|JSON_(CONTAINS(_PATH)?|OVERLAPS|VALID)");

    record Use(SqlRewrite rewrite, SqlSpan span) {}

    static SelectedValue of(SelectOutput output) {
        return followed(
                output.block(),
                output.expression(),
                output.column(),
                new Use(output.block().rewrite, output.expression()),
                List.of());
    }

    /** Returns the value of a part of this expression. */
    SelectedValue part(SqlSpan part) {
        List<SqlSpan> more = new ArrayList<>(skipped);
        more.addAll(List.of(span.endingAt(part.from()), span.startingAt(part.to())));
        return followed(block, part, block.column(part).orElse(null), new Use(block.rewrite, part), more);
    }

    /** Puts the expression, where it is used, in the place of the NUL in this text. */
    void wrap(String text) {
        String[] around = text.split("\0", -1);
        if (use.rewrite.isFirstEdit("wrap", use.span.from())) {
            use.rewrite.insertBefore(use.span.from(), unused -> around[0]);
            use.rewrite.insertAfter(use.span.to() - 1, unused -> around[1]);
        }
    }

    /** Returns the values among which a COALESCE, an IF or a CASE chooses, without NULL. Any other has no choices. */
    List<SelectedValue> choices() {
        TokenizedSql sql = span.sql();
        List<SqlSpan> choices = new ArrayList<>();
        if (span.function().matches("COALESCE|IFNULL|IF|ANY_VALUE")) {
            span.arguments().items().stream()
                    .skip(span.function().equals("IF") ? 1 : 0)
                    .forEach(choices::add);
        } else if (sql.key(span.from()).equals("CASE") && sql.next(span.from()) == span.to()) {
            for (SqlSpan rest = sql.inside(span.from());
                    !rest.isEmpty();
                    rest = rest.startingAt(sql.next(rest.from()))) {
                if (sql.key(rest.from()).matches("THEN|ELSE")) {
                    SqlSpan choice = rest.startingAt(rest.from() + 1);
                    choices.add(choice.endingAt(choice.find(at -> sql.key(at).matches("WHEN|ELSE"))));
                }
            }
        }
        return choices.stream()
                .filter(choice -> !choice.text().equalsIgnoreCase("NULL"))
                .map(this::part)
                .toList();
    }

    boolean isTruthValue() {
        List<SelectedValue> choices = choices();
        if (span.sql().key(span.from()).equals("!") && span.sql().endOfOperand(span.from() + 1) == span.to()) {
            return true;
        } else if (!choices.isEmpty()) {
            return choices.stream().allMatch(SelectedValue::isTruthValue);
        } else if (span.sql().endOfOperand(span.from()) == span.to()) {
            return GIVES_BOOLEAN.matcher(span.function()).matches()
                    || span.text().matches("(?i)true|false");
        }
        Expression expression = SqlOutline.ofExpression(span);
        return (expression instanceof BinaryExpression && !(expression instanceof Modulo))
                || Stream.of(
                                NotExpression.class,
                                Between.class,
                                InExpression.class,
                                IsNullExpression.class,
                                IsBooleanExpression.class)
                        .anyMatch(kind -> kind.isInstance(expression));
    }

    private static SelectedValue followed(
            QueryBlock block, SqlSpan written, @Nullable ColumnRef column, Use use, List<SqlSpan> skipped) {
        SqlSpan span = written.unwrapped();
        DerivedTable subquery = span.isSubquery() ? block.subqueries.get(span.from()) : null;
        Optional<SelectOutput> inner = Optional.empty();
        if (column != null && column.item() instanceof BaseTable table) {
            return new SelectedValue(block, span, use, table.columns().column(column.name()), skipped);
        } else if (column != null && column.item() instanceof DerivedTable derived) {
            inner = derived.onlyOutput(column.name());
        } else if (subquery != null && subquery.columnNames().size() == 1) {
            inner = subquery.onlyOutput(subquery.columnNames().get(0));
        }
        return inner.map(output -> followed(output.block(), output.expression(), output.column(), use, skipped))
                .orElseGet(() -> new SelectedValue(block, span, use, null, skipped));
    }
}
