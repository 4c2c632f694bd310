package dev.millrace.transforms;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A row of maps and lists, while {@link EditFields} changes it in place. */
record LogstashEvent(Map<String, @Nullable Object> fields) {
    private static final Object ABSENT = new Object();

    @SuppressWarnings("unchecked") // Jackson makes such a map of each JSON object.
    static Map<String, @Nullable Object> asObject(Object map) {
        return (Map<String, @Nullable Object>) map;
    }

    /** A new list of the items; a single value is one item, and null is none. */
    static List<@Nullable Object> asList(@Nullable Object value) {
        return new ArrayList<>(value instanceof List<?> list ? list : value == null ? List.of() : List.of(value));
    }

    static @Nullable Object deepCopy(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> copy = new LinkedHashMap<>(asObject(map));
            copy.replaceAll((name, member) -> deepCopy(member));
            return copy;
        } else if (value instanceof List<?> list) {
            List<@Nullable Object> copy = asList(list);
            copy.replaceAll(LogstashEvent::deepCopy);
            return copy;
        }
        return value;
    }

    /** True for a field that is null too. */
    boolean has(FieldReference field) {
        return find(field.names()) != ABSENT;
    }

    @Nullable
    Object get(FieldReference field) {
        Object value = find(field.names());
        return value == ABSENT ? null : value;
    }

    /** Makes the objects on the way that are missing. */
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

    /** Passes over a field that is missing or null. */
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
