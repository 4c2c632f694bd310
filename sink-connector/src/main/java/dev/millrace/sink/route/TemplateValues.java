package dev.millrace.sink.route;

import dev.millrace.core.Envelope;
import dev.millrace.core.Origin;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.route.NameTemplate.Part;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The values of a template's variables for one image of one row. */
record TemplateValues(
        String topic,
        Origin origin,
        RecordRef recordRef,
        @Nullable Object key,
        @Nullable Object row) implements Function<Part, @Nullable String> {
    @Override
    public @Nullable String apply(Part part) {
        return switch (part.variable()) {
            case LITERAL -> part.text();
            case TOPIC -> topic;
            case SERVER -> origin.name();
            case DB -> origin.db();
            case TABLE -> origin.table();
            case PARTITION -> Integer.toString(recordRef.partition().partition());
            case OFFSET -> Long.toString(recordRef.offset());
            case KEY -> DocumentIds.ofKey(requireKey());
            case ROW -> field(part);
        };
    }

    TemplateValues withRow(Object other) {
        return new TemplateValues(topic, origin, recordRef, key, other);
    }

    boolean keyHolds(String field) {
        return holds(key, field);
    }

    static boolean holds(@Nullable Object key, String field) {
        return key instanceof Struct struct
                ? struct.schema().field(field) != null
                : key instanceof Map<?, ?> map && map.containsKey(field);
    }

    private Object requireKey() {
        if (key == null) {
            throw new DataException("It has no key. Give the table or the records one, or set id to a template over"
                    + " ${row.field}, or set key.ignore.");
        }
        return key;
    }

    /** Reads a field from the key if it is there, since a delete may have nothing else, and otherwise from the row. */
    private @Nullable String field(Part part) {
        String text = text(keyHolds(part.text()) ? key : row, part.text(), part);
        return text == null ? null : part.formatted(text);
    }

    private static @Nullable String text(@Nullable Object holder, String path, Part part) {
        Object value = Envelope.field(holder, path);
        Field field = holder instanceof Struct struct ? struct.schema().field(path) : null;
        if (value != null || field != null || holder == null) {
            return DocumentIds.text(value, field == null ? null : field.schema());
        }
        int dot = path.indexOf('.');
        if (holder instanceof Struct struct && (dot < 0 || struct.schema().field(path.substring(0, dot)) == null)) {
            throw new DataException("It has no field " + part.text() + " for ${row." + part.text()
                    + "}. Check the spelling, or give its table a target of its own.");
        }
        return dot < 0 ? null : text(Envelope.field(holder, path.substring(0, dot)), path.substring(dot + 1), part);
    }
}
