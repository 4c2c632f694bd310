package dev.millrace.sink.mapping;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCursor;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;

/**
 * The names under which an index stores the columns of a row, or of an embedded row. A name that the index cannot take
 * is escaped as in a URL: {@code No.} becomes {@code No%2E}. A friendlier name, such as {@code phone_1}, might be that
 * of a column which is added later.
 */
public final class FieldNameEscaper {
    private final Map<String, String> escaped = new HashMap<>();
    private final Map<String, FieldNameEscaper> embedded = new HashMap<>();

    FieldNameEscaper() {}

    /** {@code mapping} is the index's mapping of this object. A column that already has a field there keeps it. */
    FieldNameEscaper(Schema row, JsonNode mapping, Set<String> reserved) {
        List<String> columns = row.fields().stream().map(Field::name).sorted().toList();
        for (String column : columns) {
            String name = escape(column);
            while (row.field(name) != null || escaped.containsValue(name)) {
                name += "%";
            }
            if (mapping.path("properties").has(name)
                    || reserved.contains(column.split("\\.", -1)[0])
                    || (ValueFamily.isContainer(mapping) && isRefused(column, row, mapping))) {
                escaped.put(column, name);
            }
        }
    }

    /** Gives a document's fields the names that they have in another, where the two differ only in what is escaped. */
    public static void align(JsonNode document, JsonNode model) {
        if (document instanceof ObjectNode object && model.isObject()) {
            for (String name : object.propertyStream().map(Map.Entry::getKey).toList()) {
                if (!model.has(name)) {
                    model.propertyStream()
                            .map(Map.Entry::getKey)
                            .filter(other -> !object.has(other))
                            .filter(other ->
                                    escape(other).equals(name) || escape(name).equals(other))
                            .findFirst()
                            .ifPresent(other -> object.set(other, object.remove(name)));
                }
            }
            object.forEachEntry((name, value) -> align(value, model.path(name)));
        } else if (document.isArray()) {
            for (int i = 0; i < document.size(); i++) {
                align(document.get(i), model.path(i));
            }
        }
    }

    /** Returns a row's JSON with the index's field names. It is the same array if no name is escaped. */
    public byte[] apply(byte[] json) {
        if (changesNothing()) {
            return json;
        }
        try {
            JsonBuffer buffer = new JsonBuffer();
            buffer.start();
            copy(new JsonCursor(json), json, buffer);
            return buffer.take();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String of(String column) {
        return escaped.getOrDefault(column, column);
    }

    void embed(String column, FieldNameEscaper inner) {
        if (!inner.changesNothing()) {
            embedded.put(column, inner);
        }
    }

    /** The mapping of a dotted name within an object's mapping, or a missing node. */
    static JsonNode mappingAt(JsonNode object, String name) {
        JsonNode whole = object.path("properties").path(name);
        int dot = name.indexOf('.');
        return dot < 0 || !whole.isMissingNode()
                ? whole
                : mappingAt(object.path("properties").path(name.substring(0, dot)), name.substring(dot + 1));
    }

    /** An index maps an array as it maps the elements. */
    static Schema elementOf(Schema schema) {
        return ValueKind.of(schema) == ValueKind.ARRAY ? elementOf(schema.valueSchema()) : schema;
    }

    private boolean changesNothing() {
        return escaped.isEmpty() && embedded.isEmpty();
    }

    /** An index reads a dot as a step into an object, and a field cannot be both a value and an object. */
    private static boolean isRefused(String column, Schema row, JsonNode mapping) {
        if (Arrays.stream(column.split("\\.", -1)).anyMatch(String::isBlank)) {
            return true;
        }
        JsonNode mapped = mappingAt(mapping, column);
        if (mapped.isMissingNode()) {
            return column.contains(".") && row.fields().stream().anyMatch(other -> blocks(other, column));
        }
        return ValueFamily.isContainer(mapped)
                && ValueFamily.of(ValueKind.of(elementOf(row.field(column).schema())))
                                .fit(mapped)
                        == ValueFamily.Fit.NONE
                && row.fields().stream().anyMatch(other -> other.name().startsWith(column + "."));
    }

    /** Whether a dotted name leads into another column, other than to a free place in an embedded row. */
    private static boolean blocks(Field other, String column) {
        if (!column.startsWith(other.name() + ".")) {
            return false;
        }
        Schema schema = elementOf(other.schema());
        String rest = column.substring(other.name().length() + 1) + ".";
        return ValueKind.of(schema) != ValueKind.STRUCT
                || schema.fields().stream()
                        .map(inner -> inner.name() + ".")
                        .anyMatch(inner -> inner.startsWith(rest) || rest.startsWith(inner));
    }

    /** A leading underscore is escaped too, because a search of all fields passes over names that start with one. */
    private static String escape(String name) {
        String dotless = name.replace(".", "%2E");
        if (name.isEmpty()) {
            return "%";
        } else if (name.contains(".") && !name.startsWith("_")) {
            return dotless;
        }
        return String.format("%%%02X", name.codePointAt(0)) + dotless.substring(name.offsetByCodePoints(0, 1));
    }

    private void copy(JsonCursor in, byte[] json, JsonBuffer buffer) throws IOException {
        JsonGenerator out = buffer.out();
        if (in.peek() == '[') {
            out.writeStartArray();
            for (boolean more = in.enter('[', ']'); more; more = in.another(']')) {
                copy(in, json, buffer);
            }
            out.writeEndArray();
        } else if (in.peek() == '{') {
            out.writeStartObject();
            for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
                String column = in.name();
                out.writeFieldName(of(column));
                FieldNameEscaper inner = embedded.get(column);
                if (inner == null) {
                    copyVerbatim(in, json, buffer);
                } else {
                    inner.copy(in, json, buffer);
                }
            }
            out.writeEndObject();
        } else {
            copyVerbatim(in, json, buffer);
        }
    }

    private static void copyVerbatim(JsonCursor in, byte[] json, JsonBuffer buffer) throws IOException {
        int from = in.skip();
        buffer.raw(json, from, in.position() - from);
    }
}
