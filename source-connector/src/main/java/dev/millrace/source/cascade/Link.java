package dev.millrace.source.cascade;

import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.ForeignKey;
import dev.millrace.source.table.Table;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A foreign key with an action, and each of its two tables seen as if its columns were their key. */
final class Link {
    final ForeignKey key;
    final TableId parent;
    /** Null if that table or one of those columns cannot be seen. */
    final @Nullable Table parentView;

    final @Nullable Table childView;

    Link(ForeignKey key, TableId parent, @Nullable Table parentTable, @Nullable Table childTable) {
        this.key = key;
        this.parent = parent;
        parentView = view(parentTable, key.parentColumns());
        childView = view(childTable, key.columns());
    }

    TableId child() {
        return key.child();
    }

    /** Whether its action writes any of these columns of the child. */
    boolean writesAny(List<String> columns) {
        return folded(columns).stream().anyMatch(folded(key.columns())::contains);
    }

    private static @Nullable Table view(@Nullable Table table, List<String> columns) {
        if (table == null || !folded(table.columnNames()).containsAll(folded(columns))) {
            return null;
        }
        Table view = table.keyedBy(columns);
        return view.problem() == null ? view : null;
    }

    private static Set<String> folded(List<String> columns) {
        return columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }
}
