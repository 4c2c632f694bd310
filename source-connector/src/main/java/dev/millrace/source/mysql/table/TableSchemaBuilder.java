package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds a table's schema from the catalog's rows about it. */
record TableSchemaBuilder(
        TableId id, ResultRow table, List<ResultRow> columns, List<ResultRow> uniques, List<ResultRow> checks) {
    TableSchema build(Connection connection, ColumnTypes types, ColumnSettings settings, ServerInfo server)
            throws SQLException {
        Map<String, Column> byName = new LinkedHashMap<>();
        int rowEnd = -1;
        int autoIncrement = -1;
        for (ResultRow row : sorted(columns, "ORDINAL_POSITION")) {
            ColumnDeclaration declaration = declaration(row);
            String name = declaration.name();
            if (row.is("GENERATION_EXPRESSION", "ROW END")) {
                rowEnd = byName.size();
            }
            if (row.get("EXTRA").contains("auto_increment")) {
                autoIncrement = byName.size();
            }
            ColumnType type = types.of(connection, id, declaration);
            String collation = row.get("COLLATION_NAME");
            boolean nullable = row.is("IS_NULLABLE", "YES");
            String field = settings.fieldName(name);
            boolean included = settings.includes(id, name);
            byName.put(name, new Column(byName.size(), declaration, collation, nullable, type, field, included));
        }
        int hidden = server.mariaDb() ? hashColumns() : 0;
        if (table.is("TABLE_TYPE", "SYSTEM VERSIONED") && rowEnd < 0) {
            hidden += 2; // row_start and row_end.
            rowEnd = byName.size() + 1;
        }
        List<TableIndex> indexes = indexes(byName, rowEnd);
        boolean mayHaveRowId = server.addsRowIds() && indexes.stream().noneMatch(TableIndex::isPrimary);
        return new TableSchema(id, List.copyOf(byName.values()), indexes, hidden, rowEnd, mayHaveRowId, autoIncrement);
    }

    private ColumnDeclaration declaration(ResultRow row) {
        String name = row.get("COLUMN_NAME");
        return new ColumnDeclaration(
                name,
                row.get("DATA_TYPE"),
                row.get("COLUMN_TYPE"),
                row.is("CHARACTER_SET_NAME", "") ? "binary" : row.get("CHARACTER_SET_NAME"),
                row.number("CHARACTER_OCTET_LENGTH"),
                (int) row.number("NUMERIC_PRECISION"),
                (int) Math.max(row.number("NUMERIC_SCALE"), row.number("DATETIME_PRECISION")),
                row.get("SRS_ID"),
                checks.stream().anyMatch(check -> check.is("CHECK_CLAUSE", "json_valid(" + TableId.quote(name) + ")")));
    }

    /** MariaDB keeps a hash in a hidden column for each unique key that is too long for a B-tree. */
    private int hashColumns() {
        return (int) uniques.stream()
                .filter(part -> part.is("INDEX_TYPE", "HASH") && part.is("SEQ_IN_INDEX", "1"))
                .filter(part -> !table.is("ENGINE", "MEMORY"))
                .count();
    }

    private List<TableIndex> indexes(Map<String, Column> byName, int rowEnd) {
        Map<String, List<ResultRow>> byIndex =
                sorted(uniques, "SEQ_IN_INDEX").stream().collect(Collectors.groupingBy(part -> part.get("INDEX_NAME")));
        List<TableIndex> indexes = new ArrayList<>();
        byIndex.forEach((name, rows) -> {
            List<TableIndex.Part> parts = new ArrayList<>();
            for (ResultRow row : rows) {
                Column column = byName.get(row.get("COLUMN_NAME")); // An indexed expression has no column.
                if (column == null || column.nullable()) {
                    return;
                }
                if (column.position() != rowEnd) { // The row's end is the same in all current rows.
                    parts.add(new TableIndex.Part(column, row.is("COLLATION", "D")));
                }
            }
            if (!parts.isEmpty()) {
                indexes.add(new TableIndex(name, parts, rows.stream().allMatch(TableSchemaBuilder::isSorted)));
            }
        });
        // Without a primary key, the server marks the unique key that it uses as one. That outlasts new indexes.
        Set<String> marked = columns.stream()
                .filter(row -> row.is("COLUMN_KEY", "PRI"))
                .map(row -> row.get("COLUMN_NAME"))
                .collect(Collectors.toSet());
        indexes.sort(Comparator.comparing((TableIndex index) -> !index.isPrimary())
                .thenComparing(index -> !marked.equals(
                        index.columns().stream().map(Column::name).collect(Collectors.toSet())))
                .thenComparing(index -> !index.sorted())
                .thenComparing(TableIndex::name));
        return indexes;
    }

    private static boolean isSorted(ResultRow part) {
        return !part.is("INDEX_TYPE", "HASH")
                && part.is("SUB_PART", "")
                && !part.is("IS_VISIBLE", "NO")
                && !part.is("IGNORED", "YES");
    }

    private static List<ResultRow> sorted(List<ResultRow> rows, String by) {
        return rows.stream()
                .sorted(Comparator.comparingLong(row -> row.number(by)))
                .toList();
    }
}
