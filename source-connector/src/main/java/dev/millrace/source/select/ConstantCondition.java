package dev.millrace.source.select;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.table.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one column and constants, such as {@code meta_key = 'price'}, that can be tested on a binlog's row.
 * Only the server knows all its rules of comparison, so a value is excluded only where no rule could let it pass.
 *
 * @param operator a comparison with the column on its left, LIKE, or IS for IS NULL; IN is = with several constants
 */
record ConstantCondition(SqlSpan operand, String operator, List<SqlSpan> constants) {
    /** In these collations two ASCII texts are equal only if they differ in letter case and trailing spaces at most. */
    private static final Pattern PLAIN_COLLATION = Pattern.compile(
            "latin1_swedish_ci|[a-z0-9]+_(bin|(general|unicode|unicode_520|0900|uca1400)(_(ai|as|ci|cs|bin|nopad))+)");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d{1,15})?");
    private static final Pattern PLAIN_TEXT = Pattern.compile("[ -~&&[^\\\\]]*");

    static Optional<ConstantCondition> of(TokenizedSql sql, Expression conjunct) {
        if (conjunct instanceof IsNullExpression test) {
            return Optional.of(new ConstantCondition(
                    SqlOutline.operand(sql, test.getLeftExpression()), test.isNot() ? "IS NOT" : "IS", List.of()));
        } else if (conjunct instanceof InExpression in) {
            SqlSpan list = SqlOutline.operand(sql, in.getRightExpression());
            return of(
                    SqlOutline.operand(sql, in.getLeftExpression()),
                    in.isNot() ? "<>" : "=",
                    sql.inside(list.from()).items());
        } else if (conjunct instanceof LikeExpression like && !like.isNot()) {
            SqlSpan column = SqlOutline.operand(sql, like.getLeftExpression());
            // The outline writes LIKE for REGEXP and its like too.
            return sql.key(column.to()).equals("LIKE")
                    ? of(column, "LIKE", List.of(SqlOutline.operand(sql, like.getRightExpression())))
                    : Optional.empty();
        } else if (conjunct instanceof ComparisonOperator comparison
                && !comparison.getStringExpression().equals("<=>")) {
            SqlSpan left = SqlOutline.operand(sql, comparison.getLeftExpression());
            SqlSpan right = SqlOutline.operand(sql, comparison.getRightExpression());
            String operator = comparison.getStringExpression().replace("!=", "<>");
            String mirrored = Map.of("<", ">", ">", "<", "<=", ">=", ">=", "<=").getOrDefault(operator, operator);
            return of(left, operator, List.of(right)).or(() -> of(right, mirrored, List.of(left)));
        }
        return Optional.empty();
    }

    private static Optional<ConstantCondition> of(SqlSpan operand, String operator, List<SqlSpan> constants) {
        return constants.stream().allMatch(constant -> constant.isString() || numberIn(constant) != null)
                ? Optional.of(new ConstantCondition(operand, operator, constants))
                : Optional.empty();
    }

    boolean isOneValue() {
        return operator.equals("=") && constants.size() == 1;
    }

    boolean passesNull() {
        return operator.equals("IS");
    }

    /** Returns the test whether a value of this column, as a key holds it, is sure to fail the condition. */
    Predicate<JsonNode> excludes(Column column, Shard shard) {
        if (passesNull()) {
            return value -> !value.isNull() && !value.asText().startsWith("0000-00-00");
        }
        String type = column.declaration().dataType();
        Predicate<JsonNode> fails = value -> false;
        if (type.matches("(tiny|small|medium|big)?int|decimal") && !operator.equals("LIKE")) {
            fails = failsAsNumber();
        } else if (type.matches("(var)?char|.*text|enum") && constants.stream().allMatch(SqlSpan::isString)) {
            List<String> texts = constants.stream()
                    .map(constant -> shard.fill(constant.sql().name(constant.to() - 1)))
                    .toList();
            fails = texts.stream().allMatch(PLAIN_TEXT.asMatchPredicate())
                    ? failsAsText(texts, column.collation())
                    : fails;
        }
        return column.type().kind() == ValueKind.JSON || column.type().asKey() == null
                ? value -> false
                : fails.or(JsonNode::isNull);
    }

    private Predicate<JsonNode> failsAsNumber() {
        if (constants.isEmpty() || constants.stream().anyMatch(SqlSpan::isString)) {
            return value -> false;
        }
        List<BigDecimal> numbers = constants.stream()
                .map(constant -> requireNonNull(numberIn(constant)))
                .toList();
        return value -> {
            IntStream signs = numbers.stream().mapToInt(value.decimalValue()::compareTo);
            IntPredicate passes = sign -> operator.contains(sign < 0 ? "<" : sign > 0 ? ">" : "=");
            return value.isNumber() && (operator.equals("<>") ? !signs.allMatch(passes) : signs.noneMatch(passes));
        };
    }

    private Predicate<JsonNode> failsAsText(List<String> texts, String collation) {
        Set<String> exact = Set.copyOf(texts);
        Set<String> folded = texts.stream().map(ConstantCondition::fold).collect(Collectors.toSet());
        boolean isPlain = PLAIN_COLLATION.matcher(collation).matches();
        Predicate<String> fails =
                switch (operator) {
                    case "=" -> text -> isPlain && !folded.contains(fold(text));
                    case "<>" -> exact::contains;
                    case "LIKE" -> {
                        String prefix = fold(texts.get(0).split("[%_]", -1)[0]);
                        yield text -> isPlain && !fold(text).startsWith(prefix);
                    }
                    default -> text -> false;
                };
        return value -> PLAIN_TEXT.matcher(value.asText()).matches() && fails.test(value.asText());
    }

    private static String fold(String text) {
        return text.stripTrailing().toLowerCase(Locale.ROOT);
    }

    private static @Nullable BigDecimal numberIn(SqlSpan constant) {
        String text =
                constant.text().toUpperCase(Locale.ROOT).replace("TRUE", "1").replace("FALSE", "0");
        boolean isOneWord = constant.text().matches("(?i)true|false")
                || NUMBER.matcher(constant.text()).matches();
        return isOneWord ? new BigDecimal(text) : null;
    }
}
