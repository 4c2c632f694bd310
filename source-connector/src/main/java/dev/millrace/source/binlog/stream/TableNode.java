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

/** A table in the foreign key graph. Only its key and the columns that foreign keys or joins use are followed. */
final class TableNode {
    final TableId id;
    final List<ForeignKeyEdge> toParents = new ArrayList<>();
    final List<ForeignKeyEdge> toChildren = new ArrayList<>();
    final List<String> columns;

    private final @Nullable CapturedTable schema;
    private final Map<List<String>, Optional<CapturedTable>> views = new HashMap<>();

    /** {@code schema} is null for a table that is gone. */
    TableNode(TableId id, @Nullable CapturedTable schema, Collection<String> followed) {
        this.id = id;
        this.schema = schema;
        columns = followed.stream().map(TableNode::fold).distinct().toList();
    }

    /** Returns the table as if these columns were its key, or empty if it is gone or one of them cannot be read. */
    Optional<CapturedTable> keyedBy(List<String> names) {
        return views.computeIfAbsent(
                names,
                unused -> Optional.ofNullable(schema)
                        .map(table -> table.keyedBy(names))
                        .filter(view -> view.problem() == null));
    }

    /** Returns each column's position among the followed ones, or -1 if it is not followed. */
    List<Integer> positions(List<String> names) {
        return names.stream().map(name -> columns.indexOf(fold(name))).toList();
    }

    private static String fold(String column) {
        return column.toLowerCase(Locale.ROOT);
    }
}
