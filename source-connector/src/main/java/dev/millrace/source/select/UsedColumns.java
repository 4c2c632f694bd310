package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks the tables and columns that a statement's result depends on. It goes by the tokens, so that no syntax can hide
 * a column from it, and takes a name for every column that it may mean.
 */
final class UsedColumns {
    private final Set<QueryBlock> blocks = new HashSet<>();
    private final Set<SelectOutput> used = new HashSet<>();
    private final Set<SelectOutput> shown = new HashSet<>();

    private final BiPredicate<TableId, String> excludesFromView;

    UsedColumns(BiPredicate<TableId, String> excludesFromView) {
        this.excludesFromView = excludesFromView;
    }

    /** Whether the settings hide this plain column, in its table or in a view on the way there. */
    boolean isHidden(SelectOutput output) {
        ColumnRef column = output.column();
        return column != null
                && (hiddenIn(column) != null
                        || (column.item() instanceof DerivedTable derived
                                && derived.outputs(column.name()).stream().anyMatch(this::isHidden)));
    }

    /** {@code isShown} means that the value reaches the document, which that of a hidden column must not. */
    void useOutput(SelectOutput output, boolean isShown) {
        if ((isShown ? shown : used).add(output)) {
            useBlock(output.block());
            ColumnRef column = output.column();
            if (column != null) {
                useColumn(column, isShown, output.expression());
            } else {
                useNames(output.block(), output.expression(), isShown, false);
            }
        }
    }

    /** Marks what decides which rows the block has. */
    private void useBlock(QueryBlock block) {
        if (!blocks.add(block)) {
            return;
        }
        for (FromItem item : block.items) {
            if (item instanceof BaseTable table) {
                table.isUsed = true;
            } else {
                useRows((DerivedTable) item);
            }
        }
        for (QueryBlock.UsingJoin join : block.usingJoins) {
            join.columns().stream()
                    .flatMap(name -> QueryBlock.among(block.items, name).stream())
                    .forEach(column -> useColumn(column, false, block.span));
        }
        block.clauses.forEach(clause -> useNames(block, clause, false, true));
        boolean hasPositions = Stream.of("GROUP", "ORDER")
                .flatMap(keyword -> block.lateClause(keyword).items().stream())
                .anyMatch(term -> term.sql().key(term.from()).matches("\\d+"));
        if (hasPositions || block.clauses.size() > 1 || block.grouping().isDistinct()) {
            block.outputs().forEach(output -> useOutput(output, false));
        }
    }

    /** A UNION compares whole rows, and a recursive CTE may feed any column into any other. */
    private void useRows(DerivedTable derived) {
        derived.branches.forEach(this::useBlock);
        if (derived.branches.size() > 1) {
            useAllOutputs(derived, false);
        }
    }

    private void useAllOutputs(DerivedTable derived, boolean isShown) {
        derived.branches.forEach(this::useBlock);
        derived.branches.forEach(branch -> branch.outputs().forEach(output -> useOutput(output, isShown)));
    }

    /** Returns the table or the view in which the settings hide the column, or null if they do not. */
    private @Nullable TableId hiddenIn(ColumnRef column) {
        if (column.item() instanceof DerivedTable derived) {
            TableId view = derived.view;
            return view != null && excludesFromView.test(view, column.name()) ? view : null;
        }
        return column.table().columns().includes(column.name()) ? null : column.table().id;
    }

    private void useColumn(ColumnRef column, boolean isShown, SqlSpan place) {
        TableId hiding = isShown ? hiddenIn(column) : null;
        if (hiding != null) {
            throw place.refusal("column.include.list or column.exclude.list hides " + hiding + '.' + column.name()
                    + ", so it cannot be selected. Leave it out here, or let it in there.");
        } else if (column.item() instanceof DerivedTable derived) {
            List<SelectOutput> outputs = derived.outputs(column.name());
            if (outputs.isEmpty() || derived.isRecursive) {
                useAllOutputs(derived, isShown);
            }
            outputs.forEach(output -> useOutput(output, isShown));
        } else {
            column.table().usedColumns.add(column.name());
        }
    }

    private void useNames(QueryBlock block, SqlSpan span, boolean isShown, boolean seesAliases) {
        TokenizedSql sql = span.sql();
        int shownUntil = isShown ? span.to() : 0;
        for (int at : span.ownPositions()) {
            DerivedTable subquery = block.subqueries.get(at);
            // The columns of JSON_TABLE are not followed one by one, so all that goes into it counts as shown.
            shownUntil = Math.max(shownUntil, sql.key(at).equals("JSON_TABLE") ? sql.next(at + 1) : 0);
            if (subquery != null && sql.key(at - 1).equals("EXISTS")) {
                useRows(subquery);
            } else if (subquery != null) {
                useAllOutputs(subquery, at < shownUntil);
            } else if (sql.isName(at)
                    && !(sql.key(at - 1).equals(".") && sql.isName(at - 2))
                    && !sql.key(sql.endOfName(at)).equals("(")) {
                useName(block, new SqlSpan(sql, at, sql.endOfName(at)), at < shownUntil, seesAliases);
            }
        }
    }

    private void useName(QueryBlock block, SqlSpan name, boolean isShown, boolean seesAliases) {
        List<String> parts = name.nameParts();
        List<ColumnRef> found = List.of();
        for (QueryBlock scope = block; scope != null && found.isEmpty() && !parts.isEmpty(); scope = scope.outer) {
            found = scope.candidates(parts);
            found.forEach(column -> useColumn(column, isShown, name));
            if (parts.size() == 1 && (scope.equals(block) ? seesAliases : found.isEmpty())) {
                scope.output(parts.get(0)).ifPresent(output -> useOutput(output, isShown));
            }
        }
    }
}
