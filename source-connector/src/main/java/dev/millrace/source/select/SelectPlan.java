package dev.millrace.source.select;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Column;
import dev.millrace.source.mysql.table.KeyedStatement;
import dev.millrace.source.mysql.table.QueryDescriber;
import dev.millrace.source.mysql.table.RootPath;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.mysql.table.WatchedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT matched with the current tables: how to read its rows, and which changes concern them.
 *
 * @param joinColumns for each column of the result, in lower case, the stored column that it shows, if there is one
 * @param shape a text that describes all that decides the rows, except for the tables' schemas
 */
public record SelectPlan(
        KeyedStatement statement,
        List<CapturedTable> tables,
        List<WatchedTable> watched,
        Map<String, StoredColumn> joinColumns,
        String shape) {
    /** A column of a table that the statement reads. {@code path} is null if none leads from there to the roots. */
    record StoredColumn(@Nullable RootPath path, String name) {}

    /**
     * Analyses a statement, and has the server describe its result.
     *
     * @param id the name that the result goes by
     * @param tables gives each of the statement's tables as it is now
     * @throws InvalidSelectException if the server or the analysis refuses the statement
     */
    public static SelectPlan of(
            SelectStatement statement,
            TableId id,
            Function<TableId, CapturedTable> tables,
            Connection connection,
            TableCatalog catalog)
            throws SQLException {
        QueryTree tree = statement.tree();
        tree.tables.forEach(table -> table.define(tables.apply(table.id)));
        try {
            connection.setCatalog(statement.database());
            return of(statement, tree, new SelectResult(tree, new QueryDescriber(connection, catalog, id)));
        } catch (SQLException e) {
            throw ServerRefusals.explained(tree, e);
        }
    }

    private static SelectPlan of(SelectStatement statement, QueryTree tree, SelectResult result) throws SQLException {
        List<String> key = result.key(statement.key());
        List<Column> columns = result.columns(key);
        tree.blocks.forEach(AggregateOrder::orderConcatenations);
        CapturedTable rows = result.table(columns, key);
        RootPaths paths = new RootPaths(tree, rows);
        SqlRewrite rewrite = tree.rewrite;
        KeyedStatement keyed = new KeyedStatement(
                statement.database(),
                rows,
                paths.root(),
                roots -> rewrite.render(new SqlRewrite.Rendering(roots, List.of())));

        Map<String, StoredColumn> stored = new HashMap<>();
        for (SelectOutput output : tree.top.outputs()) {
            Optional.ofNullable(output.column())
                    .flatMap(ColumnRef::stored)
                    .ifPresent(column -> stored.putIfAbsent(
                            Column.fold(output.name()), new StoredColumn(paths.of(column.table()), column.name())));
        }
        List<BaseTable> used =
                tree.tables.stream().filter(table -> table.isUsed).toList();
        Map<FromItem, Predicate<JsonNode>> excluded = exclusions(tree);
        List<WatchedTable> watched = used.stream()
                .map(table -> new WatchedTable(
                        table.table(), List.copyOf(table.usedColumns), excluded.get(table), paths.of(table)))
                .toList();
        String shape = String.join(
                "\n",
                statement.signature(),
                key.toString(),
                columns.stream().map(Column::name).toList().toString(),
                watched.stream().map(WatchedTable::signature).toList().toString());
        return new SelectPlan(
                keyed, tree.tables.stream().map(BaseTable::table).distinct().toList(), watched, stored, shape);
    }

    /** Returns the path from a table whose key equals these columns of the result, or null if there is none. */
    public @Nullable RootPath pathFrom(CapturedTable view, List<String> columns) {
        List<StoredColumn> stored = columns.stream()
                .map(Column::fold)
                .map(joinColumns::get)
                .filter(Objects::nonNull)
                .toList();
        RootPath parent = stored.size() < columns.size() ? null : stored.get(0).path;
        return parent == null || parent.nullMatters() || !stored.stream().allMatch(column -> parent.equals(column.path))
                ? null
                : new RootPath(view, stored.stream().map(StoredColumn::name).toList(), parent, false);
    }

    /** Returns for each table with constant conditions the test whether one of them is sure to exclude a row. */
    private static Map<FromItem, Predicate<JsonNode>> exclusions(QueryTree tree) {
        Map<FromItem, Predicate<JsonNode>> tests = new HashMap<>();
        for (QueryBlock block : tree.blocks) {
            for (Map.Entry<ColumnRef, ConstantCondition> constant : block.grouping().conditions.constants) {
                for (ColumnRef stored : constant.getKey().pushedDown()) {
                    Column column = stored.table().columns().column(stored.name());
                    Predicate<JsonNode> excludes = constant.getValue().excludes(column, block.rewrite.shard);
                    tests.merge(
                            stored.item(),
                            row -> row.has(column.name()) && excludes.test(row.get(column.name())),
                            Predicate::or);
                }
            }
        }
        return tests;
    }
}
