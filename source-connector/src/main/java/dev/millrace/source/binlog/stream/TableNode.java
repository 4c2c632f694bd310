package dev.millrace.source.binlog.stream;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table in the graph. Its rows are followed by their key and the columns that its foreign keys use, and no more. */
final class TableNode {
    final TableId id;
    final List<ForeignKeyEdge> toParents = new ArrayList<>();
    final List<ForeignKeyEdge> toChildren = new ArrayList<>();
    final List<String> columns;

    private final @Nullable CapturedTable layout;
    private final Map<List<String>, Optional<CapturedTable>> views = new HashMap<>();

    /** {@code layout} is null for a table that is gone. */
    TableNode(TableId id, @Nullable CapturedTable layout, Collection<String> followed) {
        this.id = id;
        this.layout = layout;
        columns = followed.stream().map(TableNode::fold).distinct().toList();
    }

    /** The table as if these columns were its key. Empty if it is gone, or one of them cannot be read. */
    Optional<CapturedTable> keyedBy(List<String> names) {
        return views.computeIfAbsent(
                names,
                unused -> Optional.ofNullable(layout)
                        .map(table -> table.keyedBy(names))
                        .filter(view -> view.problem() == null));
    }

    /** Where these columns are among a row's cells; -1 for one that is not followed. */
    List<Integer> positions(List<String> names) {
        return names.stream().map(name -> columns.indexOf(fold(name))).toList();
    }

    private static String fold(String column) {
        return column.toLowerCase(Locale.ROOT);
    }
}
