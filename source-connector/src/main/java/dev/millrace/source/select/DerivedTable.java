package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query in another one: a derived table, a CTE, a view or a subquery. One without branches has columns of which
 * nothing is known, as JSON_TABLE has, or a recursive CTE within itself.
 */
final class DerivedTable extends FromItem {
    /** The query's SELECTs, of which a UNION has several. */
    final List<QueryBlock> branches = new ArrayList<>();

    /** The names that a column list gives in place of the first branch's. */
    final List<String> declaredColumns;

    boolean isRecursive;

    /** The view that this stands for, if any. */
    @Nullable
    TableId view;

    DerivedTable(String alias, List<String> declaredColumns) {
        super(alias);
        this.declaredColumns = declaredColumns;
    }

    @Override
    boolean has(String column) {
        return isNamedByQuery()
                ? branches.get(0).output(column).isPresent()
                : declaredColumns.stream().anyMatch(column::equalsIgnoreCase);
    }

    @Override
    List<String> columnNames() {
        return isNamedByQuery()
                ? branches.get(0).outputs().stream().map(SelectOutput::name).toList()
                : declaredColumns;
    }

    /** Returns what each branch selects for this column, or nothing if a {@code *} hides the columns' positions. */
    List<SelectOutput> outputs(String column) {
        if (branches.size() == 1 && declaredColumns.isEmpty()) {
            return branches.get(0).output(column).stream().toList();
        }
        int position = columnNames().stream().map(Column::fold).toList().indexOf(Column.fold(column));
        if (position < 0
                || branches.stream()
                        .anyMatch(branch ->
                                branch.hasStar() || position >= branch.outputs().size())) {
            return List.of();
        }
        return branches.stream().map(branch -> branch.outputs().get(position)).toList();
    }

    /** Returns what the column is, unless that differs between branches. */
    Optional<SelectOutput> onlyOutput(String column) {
        return branches.size() == 1 ? outputs(column).stream().findFirst() : Optional.empty();
    }

    private boolean isNamedByQuery() {
        return declaredColumns.isEmpty() && !branches.isEmpty();
    }
}
