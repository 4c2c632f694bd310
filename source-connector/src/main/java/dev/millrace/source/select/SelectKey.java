package dev.millrace.source.select;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Chooses the columns of a statement's result that identify a document, and finds the table that they come from. */
final class SelectKey {
    private SelectKey() {}

    /** Returns the names of the root table's key or of the GROUP BY columns, or no names if the result lacks those. */
    static List<String> of(QueryBlock block) {
        BlockGrouping grouping = block.grouping();
        List<String> grouped = namesOf(grouping.terms, term -> nameOf(block, term));
        for (FromItem item : block.items) {
            List<ColumnRef> key =
                    keyOf(item).stream().map(name -> new ColumnRef(item, name)).toList();
            List<String> names = namesOf(key, column -> nameOf(block, column));
            boolean identifies = grouping.terms.isEmpty()
                    || (key.stream().allMatch(grouping::groupsBy)
                            && (grouped.isEmpty() || determinesAllTerms(block, item)));
            if (!item.isOptional && !names.isEmpty() && identifies) {
                return names;
            }
        }
        return grouped;
    }

    /**
     * Returns the stored columns behind the key if they are all of one table, the root, and if each document depends
     * only on that table's rows with its key. Otherwise it returns none.
     */
    static List<ColumnRef> rootColumns(QueryBlock top, List<String> key) {
        List<ColumnRef> columns = new ArrayList<>();
        for (String name : key) {
            SelectOutput output = top.output(name).orElse(null);
            List<ColumnRef> stored = output == null ? List.of() : top.grouping().pushedDown(output);
            if (output == null || stored.size() != 1 || !isPreserved(output)) {
                return List.of();
            }
            columns.addAll(stored);
        }
        return columns.stream().map(ColumnRef::item).distinct().count() == 1
                        && columns.stream().distinct().count() == key.size()
                        && columns.stream()
                                .allMatch(column -> column.table().columns().canJoinOn(column.name()))
                ? columns
                : List.of();
    }

    /** Whether every row of the result has a row of the column's table. */
    private static boolean isPreserved(SelectOutput output) {
        ColumnRef column = output.column();
        return column != null
                && !column.item().isOptional
                && (!(column.item() instanceof DerivedTable derived)
                        || derived.onlyOutput(column.name())
                                .filter(SelectKey::isPreserved)
                                .isPresent());
    }

    private static List<String> keyOf(FromItem item) {
        if (item instanceof BaseTable table) {
            return table.table().keyColumns();
        }
        DerivedTable derived = (DerivedTable) item;
        if (derived.branches.size() != 1) {
            return List.of();
        }
        return namesOf(
                of(derived.branches.get(0)),
                inner -> derived.columnNames().stream()
                        .filter(name -> derived.onlyOutput(name)
                                .filter(output -> output.name().equalsIgnoreCase(inner))
                                .isPresent())
                        .findFirst());
    }

    /** Whether the other terms only repeat what the item's key says, as in {@code GROUP BY p.id, p.title, brand.name}. */
    private static boolean determinesAllTerms(QueryBlock block, FromItem root) {
        BlockConditions conditions = block.grouping().conditions;
        Set<FromItem> determined = new HashSet<>(Set.of(root));
        for (int known = 0; known < determined.size(); ) {
            known = determined.size();
            block.items.stream()
                    .filter(item -> isJoinedToOne(item, conditions, determined))
                    .forEach(determined::add);
        }
        return block.grouping().terms.stream().allMatch(term -> {
            ColumnRef column = term.column();
            return column == null
                    ? block.columnsIn(term.expression()).map(ColumnRef::item).allMatch(determined::contains)
                    : determined.contains(column.item()) || isAttribute(column.item(), conditions, determined);
        });
    }

    /** Whether the item has one row at most for given rows of the determined ones. */
    private static boolean isJoinedToOne(FromItem item, BlockConditions conditions, Set<FromItem> determined) {
        Predicate<String> isFixed = name -> {
            ColumnRef column = new ColumnRef(item, name);
            return conditions.equalToConstants().contains(column)
                    || conditions.equalities.stream()
                            .anyMatch(equal -> equal.child().equals(column)
                                    && determined.contains(equal.parent().item()));
        };
        return item instanceof BaseTable table
                ? table.columns().hasUniqueKeyAmong(isFixed)
                : !keyOf(item).isEmpty() && keyOf(item).stream().allMatch(isFixed);
    }

    /** A join by the owner and a constant, as by a {@code meta_key}, is meant to find one row even without a unique index. */
    private static boolean isAttribute(FromItem item, BlockConditions conditions, Set<FromItem> determined) {
        return conditions.equalToConstants().stream()
                        .anyMatch(column -> column.item().equals(item))
                && conditions.equalities.stream()
                        .anyMatch(equal -> equal.child().item().equals(item)
                                && determined.contains(equal.parent().item()));
    }

    private static Optional<String> nameOf(QueryBlock block, BlockGrouping.Term term) {
        ColumnRef column = term.column();
        String written = term.expression().unwrapped().normalized();
        return column != null
                ? nameOf(block, column)
                : firstName(
                        block,
                        output -> output.expression().unwrapped().normalized().equals(written));
    }

    private static Optional<String> nameOf(QueryBlock block, ColumnRef column) {
        BlockConditions conditions = block.grouping().conditions;
        return firstName(block, output -> column.equals(output.column()))
                .or(() -> firstName(
                        block, output -> output.column() != null && conditions.areEqual(column, output.column())));
    }

    private static Optional<String> firstName(QueryBlock block, Predicate<SelectOutput> test) {
        return block.outputs().stream().filter(test).map(SelectOutput::name).findFirst();
    }

    /** Returns the name of every part, or no names if one has none. */
    private static <T> List<String> namesOf(List<T> parts, Function<T, Optional<String>> name) {
        List<String> names = parts.stream().map(name).flatMap(Optional::stream).toList();
        return names.size() == parts.size() ? names.stream().distinct().toList() : List.of();
    }
}
