package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The type of a value in JSON that a statement builds. It writes the value as a table's column of that type would be. */
public sealed interface JsonShape {

    SchemaBuilder schema();

    /** Writes a value that is not null. */
    void write(JsonNode value, ValueWriter out) throws IOException;

    /** Compares two values that are not null. */
    int compare(JsonNode one, JsonNode other);

    /** Returns a shape for the values of both this and the other, as the items of one list need. */
    default JsonShape commonWith(JsonShape other) {
        return equals(other) ? this : Unknown.ANY;
    }

    default void writeOrNull(JsonNode value, ValueWriter out) throws IOException {
        if (isAbsent(value)) {
            out.writeNull();
        } else {
            write(value, out);
        }
    }

    default int compareOrNull(JsonNode one, JsonNode other) {
        return isAbsent(one) || isAbsent(other) ? Boolean.compare(isAbsent(other), isAbsent(one)) : compare(one, other);
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    /** Where MariaDB has lost track of what is JSON, as through a derived table, it nests the text as a string. */
    private static JsonNode parsed(JsonNode value) {
        try {
            return value.isTextual() ? BuiltJsonType.READER.readTree(value.textValue()) : value;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("a list or an object is no JSON", e);
        }
    }

    /** JSON of which nothing is known. It is stored as it is, like a JSON column. */
    enum Unknown implements JsonShape {
        ANY;

        @Override
        public SchemaBuilder schema() {
            return ValueKind.JSON.builder();
        }

        @Override
        public void write(JsonNode value, ValueWriter out) throws IOException {
            out.writeRaw(Json.MAPPER.writeValueAsBytes(value));
        }

        @Override
        public int compare(JsonNode one, JsonNode other) {
            return one.toString().compareTo(other.toString());
        }
    }

    /** {@code isHex} means that the statement gives the hex digits of what the type selects, since JSON would garble it. */
    record Scalar(ColumnType type, boolean isHex) implements JsonShape {
        private static final Set<ValueKind> TEXTS = Set.of(ValueKind.STRING, ValueKind.TEXT, ValueKind.KEYWORD);
        private static final Set<ValueKind> INTEGERS = Set.of(ValueKind.INT16, ValueKind.INT32, ValueKind.INT64);
        private static final Set<ValueKind> FLOATS = Set.of(ValueKind.FLOAT32, ValueKind.FLOAT64);

        @Override
        public JsonShape commonWith(JsonShape other) {
            if (equals(other) || !(other instanceof Scalar scalar) || isHex || scalar.isHex) {
                return equals(other) ? this : Unknown.ANY;
            }
            Set<ValueKind> kinds = EnumSet.of(type.kind(), scalar.type.kind());
            if (TEXTS.containsAll(kinds)) {
                return new Scalar(ColumnTypes.computedText(), false);
            } else if (INTEGERS.containsAll(kinds)) {
                return new Scalar(new IntegerType(BinlogType.LONGLONG, Long.SIZE, false, ValueKind.INT64), false);
            }
            kinds.removeIf(kind -> INTEGERS.contains(kind) || kind == ValueKind.DECIMAL);
            // A DECIMAL is written with the digits that it comes with, whatever its type declares.
            ColumnType number = kinds.isEmpty() ? new DecimalType(1, 0) : new FloatType(false, false);
            return FLOATS.containsAll(kinds) ? new Scalar(number, false) : Unknown.ANY;
        }

        @Override
        public SchemaBuilder schema() {
            return type.schema();
        }

        @Override
        public void write(JsonNode value, ValueWriter out) throws IOException {
            type.writeSelected(
                    isHex
                            ? HexFormat.of().parseHex(value.asText())
                            : text(value).getBytes(UTF_8),
                    out);
        }

        @Override
        public int compare(JsonNode one, JsonNode other) {
            return one.isNumber() && other.isNumber()
                    ? one.decimalValue().compareTo(other.decimalValue())
                    : text(one).compareTo(text(other));
        }

        private static String text(JsonNode value) {
            if (value.isBoolean()) {
                return value.booleanValue() ? "1" : "0";
            }
            return value.isBigDecimal()
                    ? value.decimalValue().toPlainString()
                    : value.isValueNode() ? value.asText() : value.toString();
        }
    }

    /** {@code name} is as the statement gives it, and {@code field} as the record has it. */
    record Member(String name, String field, JsonShape shape) {}

    final class ObjectOf implements JsonShape {
        private final String schemaName;
        private final List<Member> members;
        private final byte[][] labels;

        public ObjectOf(String schemaName, List<Member> members) {
            this.schemaName = schemaName;
            this.members = members;
            labels = members.stream()
                    .map(member -> JsonWriter.name(member.field))
                    .toArray(byte[][]::new);
        }

        @Override
        public SchemaBuilder schema() {
            SchemaBuilder struct = SchemaBuilder.struct().name(schemaName);
            members.forEach(member ->
                    struct.field(member.field, member.shape.schema().optional().build()));
            return struct;
        }

        @Override
        public JsonShape commonWith(JsonShape other) {
            if (!(other instanceof ObjectOf object)) {
                return Unknown.ANY;
            }
            Map<String, Member> all = new LinkedHashMap<>();
            Stream.concat(members.stream(), object.members.stream())
                    .forEach(member -> all.merge(
                            member.name,
                            member,
                            (one, same) -> new Member(one.name, one.field, one.shape.commonWith(same.shape))));
            return new ObjectOf(schemaName, List.copyOf(all.values()));
        }

        @Override
        public void write(JsonNode value, ValueWriter out) throws IOException {
            JsonNode object = parsed(value);
            out.open('{');
            for (int i = 0; i < labels.length; i++) {
                Member member = members.get(i);
                if (object.has(member.name)) {
                    out.writeRaw(labels[i]);
                    member.shape.writeOrNull(object.get(member.name), out);
                }
            }
            out.close('}');
        }

        @Override
        public int compare(JsonNode one, JsonNode other) {
            JsonNode first = parsed(one);
            JsonNode second = parsed(other);
            int order = 0;
            for (int i = 0; i < members.size() && order == 0; i++) {
                Member member = members.get(i);
                order = member.shape.compareOrNull(first.path(member.name), second.path(member.name));
            }
            return order;
        }
    }

    /** An object whose names are values too. It is stored like a JSON column, but its values have their usual forms. */
    record MapOf(JsonShape item) implements JsonShape {
        @Override
        public SchemaBuilder schema() {
            return ValueKind.JSON.builder();
        }

        @Override
        public void write(JsonNode value, ValueWriter out) throws IOException {
            Map<String, JsonNode> byName = new TreeMap<>();
            parsed(value).forEachEntry(byName::put);
            out.open('{');
            for (Map.Entry<String, JsonNode> entry : byName.entrySet()) {
                out.writeRaw(JsonWriter.name(entry.getKey()));
                item.writeOrNull(entry.getValue(), out);
            }
            out.close('}');
        }

        @Override
        public int compare(JsonNode one, JsonNode other) {
            return Unknown.ANY.compare(one, other);
        }
    }

    /** {@code sorts} is for a list whose order the server chooses anew at each read. */
    record ListOf(JsonShape item, boolean sorts) implements JsonShape {
        @Override
        public SchemaBuilder schema() {
            return SchemaBuilder.array(item.schema().optional().build());
        }

        @Override
        public JsonShape commonWith(JsonShape other) {
            return other instanceof ListOf list
                    ? new ListOf(item.commonWith(list.item), sorts || list.sorts)
                    : Unknown.ANY;
        }

        @Override
        public void write(JsonNode value, ValueWriter out) throws IOException {
            out.open('[');
            for (JsonNode one : inOrder(value)) {
                item.writeOrNull(one, out);
            }
            out.close(']');
        }

        @Override
        public int compare(JsonNode one, JsonNode other) {
            return Arrays.compare(inOrder(one), inOrder(other), item::compareOrNull);
        }

        private JsonNode[] inOrder(JsonNode list) {
            JsonNode[] items = parsed(list).valueStream().toArray(JsonNode[]::new);
            if (sorts) {
                Arrays.sort(items, item::compareOrNull);
            }
            return items;
        }
    }
}
