package dev.millrace.source.select;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.table.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import org.jspecify.annotations.Nullable;

/** What a query block's conditions say about the rows that can make a difference to its result. */
final class BlockConditions {
    private static final Pattern BEFORE_PREDICATE =
            Pattern.compile("[(,]|SELECT|WHERE|HAVING|ON|AND|OR|NOT|WHEN|THEN|ELSE");

    final List<Equality> equalities = new ArrayList<>();

    /** The conditions on one column and constants, each with its column. */
    final List<Map.Entry<ColumnRef, ConstantCondition>> constants = new ArrayList<>();

    /** Those of the equalities that every row of the block meets. */
    private final List<Equality> inWhere = new ArrayList<>();

    private final QueryBlock block;
    private final TokenizedSql sql;

    /**
     * Says that a row of the child makes no difference unless its column equals that of some row of the parent.
     *
     * @param nullMatters whether a row with NULL there makes a difference too, as it does to NOT IN
     */
    record Equality(ColumnRef child, ColumnRef parent, boolean nullMatters) {
        Equality reversed() {
            ColumnRef newChild = parent;
            ColumnRef newParent = child;
            return new Equality(newChild, newParent, nullMatters);
        }
    }

    BlockConditions(QueryBlock block) {
        this.block = block;
        sql = block.span.sql();
        for (QueryBlock.Condition condition : block.conditions) {
            int before = equalities.size();
            Deque<Expression> open = new ArrayDeque<>(List.of(condition.expression()));
            while (!open.isEmpty()) {
                Expression next = SqlOutline.unwrapped(open.pop());
                if (next instanceof AndExpression and) {
                    open.push(and.getRightExpression());
                    open.push(and.getLeftExpression());
                } else {
                    addConjunct(next, condition);
                }
            }
            if (condition.isWhere()) {
                inWhere.addAll(equalities.subList(before, equalities.size()));
            }
        }
        for (QueryBlock.UsingJoin join : block.usingJoins) {
            for (String name : join.columns()) {
                addEquality(
                        QueryBlock.among(join.first(), name).stream().findFirst(),
                        QueryBlock.among(join.second(), name).stream().findFirst(),
                        join.filtered());
            }
        }
        new TreeMap<>(block.subqueries).forEach(this::addInElsewhere);
    }

    /** Whether the two columns have equal values in every row of the block. */
    boolean areEqual(ColumnRef one, ColumnRef other) {
        return one.equals(other)
                || (equalities.contains(new Equality(one, other, false))
                        && equalities.contains(new Equality(other, one, false))
                        && familyOf(one).isPresent()
                        && familyOf(one).equals(familyOf(other)));
    }

    List<ColumnRef> equalToConstants() {
        return constants.stream()
                .filter(constant -> constant.getValue().isOneValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Optional<String> familyOf(ColumnRef column) {
        return column.stored().map(stored -> stored.table().columns().sortOf(stored.name()));
    }

    private void addConjunct(Expression conjunct, QueryBlock.Condition condition) {
        if (conjunct instanceof EqualsTo equals) {
            List<Optional<ColumnRef>> left = columns(equals.getLeftExpression());
            List<Optional<ColumnRef>> right = columns(equals.getRightExpression());
            for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
                addEquality(left.get(i), right.get(i), condition.filtered());
            }
        } else if (conjunct instanceof InExpression in && !in.isNot()) {
            SqlSpan list = SqlOutline.operand(sql, in.getRightExpression());
            if (list.isSubquery()) {
                addIn(
                        requireNonNull(block.subqueries.get(list.from())),
                        columns(in.getLeftExpression()),
                        condition.filtered());
            }
        } else if (SqlOutline.operand(sql, conjunct).function().equals("EXISTS")) {
            addExists(block.subqueries.get(SqlOutline.operand(sql, conjunct).from() + 1), condition.filtered());
        }
        ConstantCondition.of(sql, conjunct)
                .ifPresent(constant -> block.column(constant.operand())
                        .filter(column -> condition.filtered().contains(column.item()))
                        // Without its row, an outer join would give NULLs, and those would pass.
                        .filter(column -> !constant.passesNull()
                                || (column.item() instanceof BaseTable
                                        && !condition.optional().contains(column.item())))
                        .ifPresent(column -> constants.add(Map.entry(column, constant))));
    }

    /** Returns the columns of a row such as {@code (a, b)}, or the one of a single value. */
    private List<Optional<ColumnRef>> columns(Expression side) {
        Expression inner = SqlOutline.unwrapped(side);
        Stream<? extends Expression> values =
                inner instanceof ParenthesedExpressionList<?> row ? row.stream() : Stream.of(inner);
        return values.map(value -> column(SqlOutline.operand(sql, value))).toList();
    }

    /** A subquery that gives a value counts as its one column. */
    private Optional<ColumnRef> column(SqlSpan operand) {
        DerivedTable subquery = operand.isSubquery() ? block.subqueries.get(operand.from()) : null;
        return subquery != null && subquery.columnNames().size() == 1
                ? Optional.of(new ColumnRef(subquery, subquery.columnNames().get(0)))
                : block.column(operand);
    }

    /** A row that must have a partner in the subquery makes no difference without one. */
    private void addExists(@Nullable DerivedTable subquery, List<FromItem> filtered) {
        if (subquery != null
                && subquery.branches.size() == 1
                && subquery.branches.get(0).grouping().overallAggregate < 0) {
            subquery.branches.get(0).grouping().conditions.inWhere.stream()
                    .filter(equal -> filtered.contains(equal.parent.item()))
                    .forEach(equal -> equalities.add(equal.reversed()));
        }
    }

    private void addEquality(Optional<ColumnRef> one, Optional<ColumnRef> other, List<FromItem> filtered) {
        if (one.isPresent() && other.isPresent()) {
            if (filtered.contains(one.get().item())) {
                equalities.add(new Equality(one.get(), other.get(), false));
            }
            if (filtered.contains(other.get().item())) {
                equalities.add(new Equality(other.get(), one.get(), false));
            }
        }
    }

    private void addIn(DerivedTable subquery, List<Optional<ColumnRef>> values, List<FromItem> filtered) {
        List<String> names = subquery.columnNames();
        if (names.size() == values.size()
                && names.stream().map(Column::fold).distinct().count() == names.size()) {
            List<FromItem> both =
                    Stream.concat(filtered.stream(), Stream.of(subquery)).toList();
            for (int i = 0; i < values.size(); i++) {
                addEquality(Optional.of(new ColumnRef(subquery, names.get(i))), values.get(i), both);
            }
        }
    }

    /** Handles NOT IN, and an IN whose result is used, where it matters whether that is FALSE or NULL. */
    private void addInElsewhere(int open, DerivedTable subquery) {
        if (!sql.key(open - 1).equals("IN")
                || subquery.branches.size() != 1
                || subquery.columnNames().size() != 1) {
            return;
        }
        int end = sql.key(open - 2).equals("NOT") ? open - 2 : open - 1;
        int start = sql.key(end - 2).equals(".") ? end - (sql.key(end - 4).equals(".") ? 5 : 3) : end - 1;
        SelectOutput output = subquery.branches.get(0).outputs().get(0);
        ColumnRef selected = output.column();
        if (BEFORE_PREDICATE.matcher(sql.key(start - 1)).matches()
                && selected != null
                && selected.item() instanceof BaseTable table
                && !table.isOptional) {
            block.column(new SqlSpan(sql, start, end))
                    .filter(ColumnRef::isNeverNull)
                    .ifPresent(value -> equalities.add(
                            new Equality(new ColumnRef(subquery, output.name()), value, !selected.isNeverNull())));
        }
    }
}
