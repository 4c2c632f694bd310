package dev.millrace.source.mysql.table;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The equalities that lead from one table of a document to its root table, from child to parent.
 *
 * @param view the table, keyed by the columns that join it to its parent; the root is keyed as the documents are
 * @param parentColumns the columns that those equal
 * @param parent null for the root
 * @param nullMatters whether a row with NULL in a join column concerns all roots, as it does under NOT IN
 */
public record RootPath(
        CapturedTable view,
        List<String> parentColumns,
        @Nullable RootPath parent,
        boolean nullMatters) {
    public static RootPath ofRoot(CapturedTable view) {
        return new RootPath(view, view.keyColumns(), null, false);
    }

    public boolean isRoot() {
        return parent == null;
    }

    /** Builds the query from this table's join keys to root keys. It has no other condition, so it errs towards more roots. */
    public JoinQuery upwards() {
        List<JoinQuery.Step> steps = new ArrayList<>();
        List<JoinQuery.Match> on = List.of();
        for (RootPath path = parent == null ? this : parent; path != null; path = path.parent) {
            steps.add(new JoinQuery.Step(path.view, RowCondition.ALWAYS, on, List.of()));
            on = path.matches();
        }
        return new JoinQuery(view, parentColumns, null, steps, steps.size() - 1);
    }

    /** Writes the condition that a row of this table, whose join columns are written so, is reached from some roots. */
    public String reachedFrom(RootCondition roots, List<String> columns) {
        RootPath above = requireNonNull(parent);
        if (above.isRoot() && sortsAs(above)) {
            return roots.on(columns);
        }
        // The aliases differ by level, because a column of the query around is compared with each subquery.
        String alias = "millrace_" + above.depth();
        List<String> own = qualified(alias, above.view.keyColumns());
        return "(%s) IN (SELECT %s FROM %s AS %s WHERE %s)"
                .formatted(
                        String.join(", ", columns),
                        String.join(", ", qualified(alias, parentColumns)),
                        above.view.id().quoted(),
                        alias,
                        above.isRoot() ? roots.on(own) : above.reachedFrom(roots, own));
    }

    /** Returns the path as text, which goes into a stored fingerprint. */
    public String signature() {
        return view.id().quoted()
                + view.keyColumns()
                + (parent == null ? "" : "=" + parentColumns + parent.signature());
    }

    /** Whether the join columns equal the root's key, and so can take its place in a range. */
    private boolean sortsAs(RootPath root) {
        List<String> key = root.view.keyColumns();
        return key.size() == parentColumns.size()
                && IntStream.range(0, key.size())
                        .allMatch(i -> key.get(i).equalsIgnoreCase(parentColumns.get(i))
                                && new JoinTable(root.view)
                                        .sortOf(key.get(i))
                                        .equals(new JoinTable(view)
                                                .sortOf(view.keyColumns().get(i))));
    }

    private List<JoinQuery.Match> matches() {
        return IntStream.range(0, parentColumns.size())
                .mapToObj(i -> new JoinQuery.Match(view.keyColumns().get(i), parentColumns.get(i)))
                .toList();
    }

    private int depth() {
        return parent == null ? 0 : parent.depth() + 1;
    }

    private static List<String> qualified(String alias, List<String> columns) {
        return columns.stream()
                .map(column -> alias + '.' + TableId.quote(column))
                .toList();
    }
}
