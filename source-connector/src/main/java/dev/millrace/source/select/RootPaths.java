package dev.millrace.source.select;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Column;
import dev.millrace.source.mysql.table.RootCondition;
import dev.millrace.source.mysql.table.RootPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds for each table the equalities that lead from its rows to the roots. A row that is not reached from a root along
 * them could be deleted without a change to that root's document. So a changed row tells which documents are stale,
 * and a derived table can be worked out for the reached rows alone.
 */
final class RootPaths {
    private final QueryTree tree;
    private final Map<BaseTable, RootPath> paths = new HashMap<>();

    /** The links between each pair of a child and a parent table. */
    private final Map<List<FromItem>, List<Link>> links = new LinkedHashMap<>();

    /** An equality of two stored columns. It {@code isPushed} if it stands outside the child's query block. */
    private record Link(ColumnRef child, ColumnRef parent, boolean isPushed, boolean nullMatters) {}

    /** Also adds to the statement the conditions by which it reads some roots only. */
    RootPaths(QueryTree tree, CapturedTable result) {
        List<String> key = result.keyColumns();
        this.tree = tree;
        List<ColumnRef> rootKey = SelectKey.rootColumns(tree.top, key);
        if (rootKey.isEmpty()) {
            return;
        }
        BaseTable root = rootKey.get(0).table();
        paths.put(root, RootPath.ofRoot(root.table().keyedLike(names(rootKey), result)));
        if (isUsedOnce(root.block)) {
            restrict(root.block, rootKey, (roots, columns) -> roots.on(columns));
        } else {
            List<ColumnRef> selected = key.stream()
                    .map(name ->
                            requireNonNull(tree.top.output(name).orElseThrow().column()))
                    .toList();
            restrict(tree.top, selected, (roots, columns) -> roots.on(columns));
        }
        tree.blocks.forEach(block -> block.grouping().conditions.equalities.forEach(this::addLinks));
        for (Optional<List<Link>> best = bestLinks(); best.isPresent(); best = bestLinks()) {
            follow(best.get());
        }
    }

    /** Returns null if no equalities lead from the table to a root. */
    @Nullable
    RootPath of(BaseTable table) {
        return paths.get(table);
    }

    /** Returns the root table, keyed as the documents are, or null if the statement has none. */
    @Nullable
    CapturedTable root() {
        return paths.values().stream()
                .filter(RootPath::isRoot)
                .map(RootPath::view)
                .findAny()
                .orElse(null);
    }

    private void addLinks(BlockConditions.Equality equality) {
        ColumnRef parent = equality.parent().stored().orElse(null);
        for (ColumnRef child : equality.child().pushedDown()) {
            if (parent != null
                    && parent.table()
                            .columns()
                            .canLookUp(parent.name(), child.table().columns(), child.name())) {
                List<Link> pair =
                        links.computeIfAbsent(List.of(child.item(), parent.item()), unused -> new ArrayList<>());
                // A query's conjuncts come first, so the stronger of two links on one column stays.
                if (pair.stream().noneMatch(link -> link.child.equals(child) || link.parent.equals(parent))) {
                    pair.add(new Link(child, parent, !child.equals(equality.child()), equality.nullMatters()));
                }
            }
        }
    }

    /** Of the tables that are next to one with a path, takes the one whose rows lead to the fewest roots. */
    private Optional<List<Link>> bestLinks() {
        return links.values().stream()
                .filter(pair -> {
                    RootPath parent = paths.get(pair.get(0).parent.table());
                    return parent != null
                            && !parent.nullMatters()
                            && !paths.containsKey(pair.get(0).child.table());
                })
                .min(Comparator.comparing((List<Link> pair) -> !isUnique(pair, Link::parent))
                        .thenComparing(pair -> !isUnique(pair, Link::child)));
    }

    private static boolean isUnique(List<Link> pair, Function<Link, ColumnRef> side) {
        List<String> columns = names(pair.stream().map(side).toList());
        return side.apply(pair.get(0)).table().columns().hasUniqueKeyAmong(name -> columns.contains(Column.fold(name)));
    }

    private void follow(List<Link> pair) {
        List<ColumnRef> own = pair.stream().map(Link::child).toList();
        BaseTable child = own.get(0).table();
        RootPath path = new RootPath(
                child.table().keyedBy(names(own)),
                names(pair.stream().map(Link::parent).toList()),
                paths.get(pair.get(0).parent.table()),
                pair.stream().anyMatch(Link::nullMatters));
        paths.put(child, path);
        if (pair.stream().allMatch(Link::isPushed) && !path.nullMatters() && isUsedOnce(child.block)) {
            restrict(child.block, own, path::reachedFrom);
        }
    }

    /** A CTE that cannot be copied has one text for all its uses, so a condition for one of them cannot go into it. */
    private boolean isUsedOnce(QueryBlock block) {
        return tree.blocks.stream()
                        .filter(other -> other.rewrite.equals(block.rewrite) && other.span.equals(block.span))
                        .count()
                == 1;
    }

    /** Adds a condition on some of the block's columns to its WHERE. */
    private static void restrict(
            QueryBlock block, List<ColumnRef> columns, BiFunction<RootCondition, List<String>, String> condition) {
        SqlRewrite rewrite = block.rewrite;
        List<String> written = columns.stream().map(block::written).toList();
        int where = block.span.find("WHERE");
        int end = block.span.find(rewrite.sql::isLateClause);
        if (where == block.span.to()) {
            String start = rewrite.isFirstEdit("where", end) ? " WHERE (" : " AND (";
            rewrite.insertAfter(end - 1, rendering -> start + condition.apply(rendering.roots(), written) + ") ");
            return;
        }
        if (rewrite.isFirstEdit("where", end)) {
            rewrite.insertAfter(where, unused -> " (");
            rewrite.insertAfter(end - 1, unused -> ") ");
        }
        rewrite.insertAfter(end - 1, rendering -> "AND (" + condition.apply(rendering.roots(), written) + ") ");
    }

    private static List<String> names(List<ColumnRef> columns) {
        return columns.stream().map(ColumnRef::name).toList();
    }
}
