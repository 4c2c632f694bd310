package dev.millrace.transforms;

import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The fields of one object while a rule edits them. Each field knows how to get its value from the original values. */
final class FieldList {
    interface Getter {
        @Nullable
        Object get(@Nullable Object[] originals);
    }

    /** Gets an original value as it is. */
    record Copy(int index) implements Getter {
        @Override
        public @Nullable Object get(@Nullable Object[] originals) {
            return originals[index];
        }
    }

    /**
     * One field of the result. Either all slots of a list have a schema, or none has.
     *
     * @param inputs the indexes of the originals that the getter reads
     */
    record Slot(String name, @Nullable Schema schema, List<Integer> inputs, Getter getter) {
        Slot through(FieldConversion.Planner planner) {
            FieldConversion conversion = planner.plan(schema);
            if (conversion == null) {
                return this;
            }
            return new Slot(name, conversion.schema(), inputs, originals -> conversion.apply(getter.get(originals)));
        }

        Slot named(String newName) {
            return new Slot(newName, schema, inputs, getter);
        }
    }

    private final List<Slot> original = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();

    /** Adds the original's next field. */
    void add(String name, @Nullable Schema schema) {
        int index = original.size();
        Slot slot = new Slot(name, schema, List.of(index), new Copy(index));
        original.add(slot);
        slots.add(slot);
    }

    /** Finds a field. Letter case counts only between fields that differ in nothing else. */
    @Nullable
    Slot find(String name) {
        Slot found = null;
        for (Slot slot : slots) {
            if (slot.name.equals(name) || (found == null && slot.name.equalsIgnoreCase(name))) {
                found = slot;
            }
        }
        return found;
    }

    /** Converts the fields of that name, in any letter case. */
    void convert(String name, FieldConversion.Planner planner) {
        slots.replaceAll(slot -> slot.name.equalsIgnoreCase(name) ? slot.through(planner) : slot);
    }

    /** Converts every field that has a schema. */
    void convertTyped(Function<Schema, @Nullable FieldConversion> planner) {
        slots.replaceAll(slot -> slot.through(schema -> schema == null ? null : planner.apply(schema)));
    }

    /** Of fields that end up with one name, the last counts. */
    void renameEach(UnaryOperator<String> newName) {
        Map<String, Slot> byName = new LinkedHashMap<>();
        slots.stream().map(slot -> slot.named(newName.apply(slot.name))).forEach(slot -> byName.put(slot.name, slot));
        slots.clear();
        slots.addAll(byName.values());
    }

    /** Replaces the field of the same name, or else adds the field at the end. */
    void put(Slot slot) {
        int index = slots.stream().map(Slot::name).toList().indexOf(slot.name);
        if (index < 0) {
            slots.add(slot);
        } else {
            slots.set(index, slot);
        }
    }

    void remove(Predicate<String> byName) {
        slots.removeIf(slot -> byName.test(slot.name));
    }

    /** Renames all at once, so that two fields can swap names. */
    void rename(Map<String, String> newByOld) {
        Map<String, String> present = new HashMap<>();
        newByOld.forEach((old, name) -> {
            Slot slot = find(old);
            if (slot != null) {
                present.put(slot.name, name);
            }
        });
        slots.replaceAll(slot -> slot.named(present.getOrDefault(slot.name, slot.name)));
        Set<String> names = new HashSet<>();
        for (Slot slot : slots) {
            if (!names.add(slot.name)) {
                throw new InvalidRowException(
                        "has a field " + slot.name + " already. Rename that one too, or drop it first");
            }
        }
    }

    boolean isEdited() {
        return !slots.equals(original);
    }

    Slot[] slots() {
        return slots.toArray(Slot[]::new);
    }
}
