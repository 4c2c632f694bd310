package dev.millrace.source.select;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Gives the lists that a statement builds the same order at every read, whichever plan the server chooses. */
final class AggregateOrder {
    private AggregateOrder() {}

    /** Whether the statement orders this aggregate: in the call, in its window, or in the one query that it reads. */
    static boolean isGiven(QueryBlock block, SqlSpan call) {
        TokenizedSql sql = call.sql();

        int over = sql.next(call.from() + 1);
        boolean inNamedWindow =
                sql.key(over).equals("OVER") && !sql.key(over + 1).equals("(");
        SqlSpan ordering = sql.key(over).equals("OVER") ? sql.inside(over + 1) : call.arguments();
        return readsFirstRows(block) || inNamedWindow || ordering.find("ORDER") < ordering.to();
    }

    /** Orders each GROUP_CONCAT by the keys of the rows that it reads, or else by its values, after any order of its own. */
    static void orderConcatenations(QueryBlock block) {
        TokenizedSql sql = block.span.sql();
        for (int at : block.span.ownPositions()) {
            if (sql.key(at).equals("GROUP_CONCAT") && sql.key(at + 1).equals("(")) {
                SqlSpan arguments = sql.inside(at + 1);
                int end = arguments.find(next -> sql.key(next).matches("SEPARATOR|LIMIT"));
                int own = arguments.endingAt(end).find("ORDER");
                String order = (own < end ? ", " : " ORDER BY ") + order(block, arguments.endingAt(own)) + ' ';
                if ((own < end || !readsFirstRows(block)) && block.rewrite.isFirstEdit("order", at)) {
                    block.rewrite.insertAfter(end - 1, unused -> order);
                }
            }
        }
    }

    private static boolean readsFirstRows(QueryBlock block) {
        return block.grouping().terms.isEmpty()
                && block.items.size() == 1
                && block.items.get(0) instanceof DerivedTable derived
                && derived.branches.stream().anyMatch(branch -> branch.isLimited);
    }

    private static String order(QueryBlock block, SqlSpan values) {
        List<FromItem> items =
                block.columnsIn(values).map(ColumnRef::item).distinct().toList();
        boolean byKeys = !values.sql().key(values.from()).equals("DISTINCT")
                && !items.isEmpty()
                && items.stream()
                        .allMatch(item -> item instanceof BaseTable table
                                && block.items.contains(item)
                                && !table.table().keyColumns().isEmpty());
        if (!byKeys) {
            // Within GROUP_CONCAT, a number in ORDER BY stands for one of its own values.
            return IntStream.rangeClosed(1, values.items().size())
                    .mapToObj(Integer::toString)
                    .collect(joining(", "));
        }
        List<String> columns = new ArrayList<>();
        for (FromItem item : items) {
            BaseTable table = (BaseTable) item;
            table.usedColumns.addAll(table.table().keyColumns());
            table.table().keyColumns().forEach(column -> columns.add(block.written(new ColumnRef(item, column))));
        }
        return String.join(", ", columns);
    }
}
