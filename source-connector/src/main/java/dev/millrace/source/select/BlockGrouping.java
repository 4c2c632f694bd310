package dev.millrace.source.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a query block combines its rows, which decides whether a condition on its result may be tested earlier. */
final class BlockGrouping {
    private static final Pattern AGGREGATE = Pattern.compile(
            "COUNT|SUM|AVG|MIN|MAX|GROUP_CONCAT|JSON_(ARRAY|OBJECT)AGG|BIT_(AND|OR|XOR)|STD(DEV(_POP|_SAMP)?)?"
                    + "|VAR(IANCE|_POP|_SAMP)|ST_COLLECT");

    final BlockConditions conditions;

    /** The terms of GROUP BY, with the select list's expression in place of an alias or a position. */
    final List<Term> terms;

    /** The position of an aggregate that makes one row of all rows, or -1. */
    final int overallAggregate;

    private final QueryBlock block;
    private final TokenizedSql sql;
    private final List<List<Term>> partitions = new ArrayList<>();
    private final boolean rollsUp;

    /** {@code column} is null unless the expression is a plain column. */
    record Term(SqlSpan expression, @Nullable ColumnRef column) {}

    BlockGrouping(QueryBlock block) {
        this.block = block;
        sql = block.span.sql();
        conditions = new BlockConditions(block);
        SqlSpan groupBy = block.lateClause("GROUP");
        rollsUp = groupBy.find(at -> sql.key(at).matches("WITH|ROLLUP|CUBE|GROUPING")) < groupBy.to();
        terms = terms(groupBy);
        int aggregate = -1;
        for (int at : block.span.ownPositions()) {
            if (sql.key(at + 1).equals("(") && sql.key(at).equals("OVER")) {
                addWindow(sql.inside(at + 1));
            } else if (sql.key(at + 1).equals("(")
                    && AGGREGATE.matcher(sql.key(at)).matches()
                    && !sql.key(sql.next(at + 1)).equals("OVER")) {
                aggregate = at;
            }
        }
        block.lateClause("WINDOW").items().forEach(window -> addWindow(sql.inside(window.from() + 2)));
        overallAggregate = terms.isEmpty() ? aggregate : -1;
    }

    boolean isDistinct() {
        int select = block.span.from();
        return IntStream.range(select, SqlOutline.firstItem(sql, select))
                .anyMatch(at -> sql.key(at).startsWith("DISTINCT"));
    }

    /** Does for one of the block's outputs what {@link ColumnRef#pushedDown} does. */
    List<ColumnRef> pushedDown(SelectOutput output) {
        ColumnRef column = output.column();
        boolean separates = column != null
                && block.items.contains(column.item())
                && !block.isLimited
                && !rollsUp
                && overallAggregate < 0
                && (terms.isEmpty() || fixes(terms, column))
                && partitions.stream().allMatch(partition -> fixes(partition, column));
        return column != null && separates ? column.pushedDown() : List.of();
    }

    /** Whether GROUP BY has this column, or one that equals it. */
    boolean groupsBy(ColumnRef column) {
        return includes(terms, column);
    }

    /** Whether rows that agree in these terms agree in the column. */
    private boolean fixes(List<Term> given, ColumnRef column) {
        return includes(given, column)
                || (column.item() instanceof BaseTable table
                        && table.columns().hasUniqueKeyAmong(name -> includes(given, new ColumnRef(table, name))));
    }

    private boolean includes(List<Term> given, ColumnRef column) {
        return given.stream().anyMatch(term -> term.column != null && conditions.areEqual(term.column, column));
    }

    /** A window that begins with another's name has that one's partitions. */
    private void addWindow(SqlSpan window) {
        boolean isPartitioned = sql.key(window.from()).equals("PARTITION");
        if (isPartitioned || window.isEmpty() || endsPartition(window.from())) {
            SqlSpan rest = window.startingAt(isPartitioned ? window.from() + 2 : window.to());
            partitions.add(rest.endingAt(rest.find(this::endsPartition)).items().stream()
                    .map(term -> new Term(term, block.column(term).orElse(null)))
                    .toList());
        }
    }

    private boolean endsPartition(int at) {
        return sql.key(at).matches("ORDER|ROWS|RANGE|GROUPS");
    }

    private List<Term> terms(SqlSpan list) {
        return list.items().stream()
                .map(term -> term(term.endingAt(term.find(at -> sql.key(at).matches("ASC|DESC|WITH")))))
                .toList();
    }

    /** In GROUP BY, a table's column comes before an alias of the same name. */
    private Term term(SqlSpan expression) {
        List<String> parts = expression.nameParts();
        Optional<SelectOutput> output = Optional.empty();
        if (expression.text().matches("[1-9]\\d{0,3}") && !block.hasStar()) {
            output = block.outputs().stream()
                    .skip(Integer.parseInt(expression.text()) - 1L)
                    .findFirst();
        } else if (parts.size() == 1 && block.candidates(parts).size() != 1) {
            output = block.output(parts.get(0));
        }
        return output.map(named -> new Term(named.expression(), named.column()))
                .orElseGet(() -> new Term(expression, block.column(expression).orElse(null)));
    }
}
