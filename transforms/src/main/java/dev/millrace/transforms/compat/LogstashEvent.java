package dev.millrace.transforms.compat;

import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A row of maps and lists, while {@code EditFields} changes it in place. */
record LogstashEvent(Map<String, @Nullable Object> fields) {
    private static final Object ABSENT = new Object();

    @SuppressWarnings("unchecked") // Jackson makes such a map of each JSON object.
    static Map<String, @Nullable Object> asObject(Object map) {
        return (Map<String, @Nullable Object>) map;
    }

    /** Returns a new list of the items. A single value is one item, and null is none. */
    static List<@Nullable Object> asList(@Nullable Object value) {
        return new ArrayList<>(value instanceof List<?> list ? list : value == null ? List.of() : List.of(value));
    }

    static @Nullable Object deepCopy(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> copy = new LinkedHashMap<>(asObject(map));
            copy.replaceAll((name, member) -> deepCopy(member));
            return copy;
        }
        return value instanceof List<?> ? FieldConversion.eachItem(value, LogstashEvent::deepCopy) : value;
    }

    /** Whether the field exists, even if it is null. */
    boolean has(FieldReference field) {
        return find(field.names()) != ABSENT;
    }

    @Nullable
    Object get(FieldReference field) {
        Object value = find(field.names());
        return value == ABSENT ? null : value;
    }

    /** Sets a field, and creates the objects on its path that are missing. */
    void set(FieldReference field, @Nullable Object value) {
        Map<String, @Nullable Object> holder = fields;
        for (String name : field.parents()) {
            if (!(holder.computeIfAbsent(name, unused -> new LinkedHashMap<>()) instanceof Map<?, ?> inner)) {
                throw new InvalidRowException("has a field " + name + " that is no object, so it cannot take " + field);
            }
            holder = asObject(inner);
        }
        holder.put(field.name(), value);
    }

    @Nullable
    Object remove(FieldReference field) {
        return find(field.parents()) instanceof Map<?, ?> holder ? holder.remove(field.name()) : null;
    }

    /** Changes a field's value, unless the field is missing or null. */
    void change(FieldReference field, UnaryOperator<Object> change) {
        Object value = get(field);
        if (value != null) {
            set(field, change.apply(value));
        }
    }

    private @Nullable Object find(List<String> names) {
        Object value = fields;
        for (String name : names) {
            if (value instanceof Map<?, ?> map && map.containsKey(name)) {
                value = map.get(name);
            } else if (value instanceof List<?> list && FieldReference.isIndex(name)) {
                int index = Integer.parseInt(name);
                int fromStart = index < 0 ? list.size() + index : index;
                value = fromStart >= 0 && fromStart < list.size() ? list.get(fromStart) : ABSENT;
            } else {
                return ABSENT;
            }
        }
        return value;
    }
}
