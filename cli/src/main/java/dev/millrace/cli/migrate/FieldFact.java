package dev.millrace.cli.migrate;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one field in all of an input's events.
 *
 * @param columns the columns that the value is made of
 * @param constant the text or the list that all events have, or null if they differ
 * @param items what the field can hold if it is missing or a list of constants, and otherwise null
 * @param isCopy whether the value is that of its one column, unchanged
 */
record FieldFact(
        Set<String> columns,
        @Nullable Object constant,
        @Nullable Items items,
        boolean isCopy) {
    static final FieldFact ABSENT = new FieldFact(Set.of(), null, new Items(List.of(), List.of()));
    static final FieldFact UNKNOWN = new FieldFact(Set.of(), null, null);

    /** A list's items: those that every event has, and those that any event may have. */
    record Items(List<String> sure, List<String> possible) {}

    FieldFact(Set<String> columns, @Nullable Object constant, @Nullable Items items) {
        this(columns, constant, items, false);
    }

    static FieldFact of(String constant) {
        return new FieldFact(Set.of(), constant, null);
    }

    static FieldFact ofColumn(String column) {
        return new FieldFact(Set.of(column), null, null, true);
    }

    boolean isAbsent() {
        return equals(ABSENT);
    }

    /** Describes a value that is made of this one and the other. */
    FieldFact mixedWith(FieldFact other) {
        return new FieldFact(new LinkedHashSet<>(both(columns, other.columns)), null, null);
    }

    /** Describes a field that has this value in some events, and the other value in the rest. */
    FieldFact or(FieldFact other) {
        if (equals(other)) {
            return this;
        } else if (items == null || other.items == null) {
            return mixedWith(other);
        }
        List<String> sure =
                items.sure.stream().filter(other.items.sure::contains).toList();
        List<String> possible =
                both(items.possible, other.items.possible).stream().distinct().toList();
        return possible.isEmpty() ? UNKNOWN : new FieldFact(Set.of(), null, new Items(sure, possible));
    }

    FieldFact changed() {
        return isAbsent() ? this : mixedWith(UNKNOWN);
    }

    /** Describes this value as a list, with one more item. */
    FieldFact plus(FieldFact item) {
        if (items == null || !(item.constant instanceof String text)) {
            return mixedWith(item);
        }
        return withItems(both(items.sure, List.of(text)), both(items.possible, List.of(text)));
    }

    FieldFact minus(FieldFact item) {
        if (isAbsent() || items == null || !(item.constant instanceof String text)) {
            return changed();
        }
        FieldFact left = withItems(without(items.sure, text), without(items.possible, text));
        return left.isAbsent() ? UNKNOWN : left; // Some events have an empty list.
    }

    private FieldFact withItems(List<String> sure, List<String> possible) {
        return new FieldFact(Set.of(), constant != null || isAbsent() ? sure : null, new Items(sure, possible));
    }

    private static List<String> both(Collection<String> one, Collection<String> other) {
        return Stream.concat(one.stream(), other.stream()).toList();
    }

    private static List<String> without(List<String> items, String gone) {
        return items.stream().filter(item -> !item.equals(gone)).toList();
    }
}
