package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table's indexes, which decide whether a join or a poll on some columns is unique and cheap. */
public record TableIndexes(Collection<List<ResultRow>> indexes) {
    private static final String PARTS =
            "SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, NON_UNIQUE, SEQ_IN_INDEX, COLUMN_NAME,"
                    + " INDEX_TYPE, COLLATION FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    public static TableIndexes of(Connection connection, TableId table) throws SQLException {
        return new TableIndexes(ResultRow.all(connection, PARTS, table.db(), table.table()).stream()
                .filter(part -> !part.is("INDEX_TYPE", "FULLTEXT"))
                .sorted(Comparator.comparingLong(part -> part.number("SEQ_IN_INDEX")))
                .collect(Collectors.groupingBy(part -> part.get("INDEX_NAME")))
                .values());
    }

    /** Whether no two rows have the same values in these columns. */
    public boolean isUnique(List<String> columns) {
        Set<String> given = fold(columns);
        return indexes.stream()
                .anyMatch(parts -> parts.get(0).is("NON_UNIQUE", "0") && given.containsAll(names(parts, parts.size())));
    }

    /** Whether an index finds the rows with given values in these columns, and few others. */
    public boolean serves(List<String> columns) {
        Set<String> given = fold(columns);
        return isUnique(columns) || indexes.stream().anyMatch(parts -> given.equals(names(parts, given.size())));
    }

    /** Whether an index narrows a search for given values in these columns at all. */
    public boolean beginsWithAny(List<String> columns) {
        return indexes.stream().anyMatch(parts -> fold(columns).containsAll(names(parts, 1)));
    }

    /** Whether an index has the rows in this order, which ends in the primary key, as each InnoDB index does. */
    boolean ordersBy(List<Column> order) {
        return indexes.stream()
                .anyMatch(parts -> IntStream.range(0, Math.min(parts.size(), order.size()))
                        .allMatch(i -> order.get(i)
                                        .name()
                                        .equalsIgnoreCase(parts.get(i).get("COLUMN_NAME"))
                                && !parts.get(i).is("COLLATION", "D")));
    }

    private static Set<String> names(List<ResultRow> parts, int first) {
        return fold(ResultRow.column(parts.stream().limit(first).toList(), "COLUMN_NAME"));
    }

    private static Set<String> fold(List<String> names) {
        return names.stream().map(Column::fold).collect(Collectors.toSet());
    }
}
