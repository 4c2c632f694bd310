package dev.millrace.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.apache.kafka.connect.data.Schema;

/**
 * The fields of a table at one moment, in their order, and which of them are hidden. Two snapshots show whether a
 * hidden field may have been renamed in between. That needs no DDL, which may be unlogged or be a swap of tables.
 */
public record FieldSnapshot(List<Entry> fields) {
    public static final FieldSnapshot EMPTY = new FieldSnapshot(List.of());

    /** The name of a nested field is its path, with dots. */
    public record Entry(String name, String type, boolean hidden) {}

    /** A visible field that may hold the values of a hidden one. */
    public record Rename(String hidden, String visible) {}

    /** Lists nested fields too, each after the struct that holds it. */
    public static FieldSnapshot of(Schema row, Predicate<String> isHidden) {
        List<Entry> fields = new ArrayList<>();
        addFields(row, "", isHidden, fields);
        return new FieldSnapshot(List.copyOf(fields));
    }

    /** Returns the schema of an array's innermost items, and any other schema as it is. */
    public static Schema itemsOf(Schema schema) {
        return schema.type() == Schema.Type.ARRAY ? itemsOf(schema.valueSchema()) : schema;
    }

    public boolean hidesAny() {
        return fields.stream().anyMatch(Entry::hidden);
    }

    public List<String> names() {
        return fields.stream().map(Entry::name).toList();
    }

    /** A hidden field that was only dropped leaves no field under suspicion. One that was replaced does. */
    public List<Rename> renamesSince(FieldSnapshot earlier) {
        List<Rename> renames = new ArrayList<>();
        if (!equals(earlier)) {
            for (Entry hidden : earlier.fields.stream().filter(Entry::hidden).toList()) {
                fields.stream()
                        .filter(field -> !field.hidden && mayBeRenamed(field, hidden, earlier))
                        .forEach(field -> renames.add(new Rename(hidden.name, field.name)));
            }
        }
        return renames;
    }

    /** Returns the fields that this snapshot shows and the other hides, if the two have the same fields. */
    public List<String> exposedCopiesOf(FieldSnapshot original) {
        if (fields.size() != original.fields.size()) {
            return List.of();
        }
        List<String> exposed = IntStream.range(0, fields.size())
                .filter(i -> original.fields.get(i).hidden && !fields.get(i).hidden)
                .mapToObj(i -> fields.get(i).name)
                .toList();
        return exposed.isEmpty() || names().equals(original.names()) ? exposed : List.of();
    }

    /** Whether the visible field may be the earlier hidden one under another name. */
    private boolean mayBeRenamed(Entry field, Entry hidden, FieldSnapshot earlier) {
        int before = earlier.indexOf(field.name);
        boolean sameType = field.type.equals(hidden.type);
        if (indexOf(hidden.name) < 0) {
            // The hidden field may also have taken the name of one that was dropped.
            return before < 0
                    || (sameType
                            && (!earlier.fields.get(before).type.equals(field.type) || hasMoved(field.name, earlier)));
        }
        // A rename keeps the position, and the old name may have been given to another field.
        int position = earlier.indexOf(hidden.name);
        if (!sameType || indexOf(field.name) != position) {
            return false;
        }
        boolean wasLast = position == earlier.fields.size() - 1;
        return hasMoved(hidden.name, earlier)
                || (before < 0 && (wasLast || Strings.CI.contains(field.name, hidden.name)));
    }

    /** Whether the field has changed its order with another field that both snapshots have. */
    private boolean hasMoved(String name, FieldSnapshot earlier) {
        int now = indexOf(name);
        int then = earlier.indexOf(name);
        return IntStream.range(0, fields.size()).anyMatch(other -> {
            int otherThen = earlier.indexOf(fields.get(other).name);
            return otherThen >= 0 && (other < now) != (otherThen < then);
        });
    }

    private int indexOf(String name) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name.equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    private static void addFields(Schema schema, String prefix, Predicate<String> isHidden, List<Entry> fields) {
        Schema items = itemsOf(schema);
        if (items.type() == Schema.Type.STRUCT) {
            items.fields().forEach(field -> {
                String path = prefix + field.name();
                fields.add(new Entry(path, ValueKind.of(field.schema()).name(), isHidden.test(path)));
                addFields(field.schema(), path + '.', isHidden, fields);
            });
        }
    }
}
