package dev.millrace.transforms;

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

/** The fields of one object as a rule edits them, each with the way to its value from the original's values. */
final class FieldList {
    interface Getter {
        @Nullable
        Object get(@Nullable Object[] originals, OnInvalid onInvalid);
    }

    /** Gets an original value as it is. */
    record Copy(int index) implements Getter {
        @Override
        public @Nullable Object get(@Nullable Object[] originals, OnInvalid onInvalid) {
            return originals[index];
        }
    }

    /**
     * Either all of a layout's slots have a schema or none has.
     *
     * @param inputs the indexes of the originals that the getter reads
     */
    record Slot(String name, @Nullable Schema schema, List<Integer> inputs, Getter getter) {
        Slot through(FieldConversion conversion) {
            return new Slot(
                    name,
                    conversion.schema(),
                    inputs,
                    (originals, onInvalid) -> conversion.apply(getter.get(originals, onInvalid), onInvalid));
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

    /** Letter case counts only between fields that differ in nothing else. */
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
        convertEach(field -> field.equalsIgnoreCase(name) ? planner : input -> null);
    }

    /** Converts every field, by the planner for its name. */
    void convertEach(Function<String, FieldConversion.Planner> planners) {
        slots.replaceAll(slot -> {
            FieldConversion conversion = planners.apply(slot.name).plan(slot.schema);
            return conversion == null ? slot : slot.through(conversion);
        });
    }

    /** Of fields that end up with one name, the last counts. */
    void renameEach(UnaryOperator<String> newName) {
        Map<String, Slot> byName = new LinkedHashMap<>();
        for (Slot slot : slots) {
            Slot renamed = slot.named(newName.apply(slot.name));
            byName.put(renamed.name, renamed);
        }
        slots.clear();
        slots.addAll(byName.values());
    }

    /** Takes the place of the field of its name, or else comes last. */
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
