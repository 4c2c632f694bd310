package dev.millrace.source.select;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinTable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One use of a stored table in a statement, with what the analysis has found out about it. */
final class BaseTable extends FromItem {
    final TableId id;
    final QueryBlock block;

    final Set<String> usedColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** False for a table that only serves a column of a view or a derived table which nobody selects. */
    boolean isUsed;

    /** Is told the table's name as the server spells it. */
    Consumer<TableId> whenDefined = name -> {};

    private @Nullable JoinTable columns;

    BaseTable(String alias, TableId id, QueryBlock block) {
        super(alias);
        this.id = id;
        this.block = block;
    }

    void define(CapturedTable table) {
        columns = new JoinTable(table);
        whenDefined.accept(table.id());
    }

    JoinTable columns() {
        return requireNonNull(columns);
    }

    CapturedTable table() {
        return columns().table();
    }

    @Override
    boolean has(String column) {
        return columns().has(column);
    }

    @Override
    List<String> columnNames() {
        return table().columnNames();
    }
}
