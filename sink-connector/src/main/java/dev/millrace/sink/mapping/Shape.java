package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.Kind;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The fields that documents of one schema need in an index. Made once for each schema, and compared by identity. */
public final class Shape {
    public static final Shape UNKNOWN = new Shape();

    private static final Set<String> RESERVED = Set.of(
            OriginField.NAME,
            "_id",
            "_index",
            "_source",
            "_routing",
            "_version",
            "_seq_no",
            "_field_names",
            "_ignored");

    final Map<String, Shape> fields = new LinkedHashMap<>();
    /** Null for an object, whose fields say the rest. */
    @Nullable
    ObjectNode mapping;

    Family family = Family.OBJECT;
    /** The settings name this mapping, so it goes in even where the index takes no new fields. */
    boolean chosen;

    private Shape() {}

    /** Without a schema, only the overrides are known. With one, those for fields that it lacks are left out. */
    public static Shape of(@Nullable Schema row, Overrides overrides, String joinField) {
        Shape root = new Shape();
        if (row != null && row.type() == Schema.Type.STRUCT) {
            for (Field field : row.fields()) {
                if (RESERVED.contains(field.name())) {
                    throw new DataException("The field name " + field.name()
                            + " is reserved in an index. Rename it with the RenameFields transform.");
                }
                root.add(field.name(), field.schema(), overrides);
            }
        }
        overrides.byPath().forEach((path, mapping) -> {
            if (row == null || row.type() != Schema.Type.STRUCT || path.equals(joinField)) {
                root.at(path).choose(mapping.deepCopy(), Family.ANY);
            }
        });
        return root;
    }

    private void add(String path, Schema schema, Overrides overrides) {
        Kind kind = Kind.of(schema);
        ObjectNode override = overrides.byPath().get(path);
        if (kind == Kind.ARRAY) {
            add(path, schema.valueSchema(), overrides);
        } else if (override != null && !(kind == Kind.STRUCT && Family.isContainer(override))) {
            at(path).choose(withDimensions(override.deepCopy(), schema), Family.of(kind));
        } else if (kind == Kind.STRUCT) {
            if (override != null) {
                at(path).choose(override.deepCopy(), Family.OBJECT);
            }
            schema.fields().forEach(field -> add(path + "." + field.name(), field.schema(), overrides));
        } else if (kind != Kind.MAP) {
            Shape leaf = at(path);
            leaf.mapping = Defaults.mappingOf(schema);
            leaf.family = Family.of(kind);
        }
    }

    private void choose(ObjectNode override, Family values) {
        mapping = override;
        family = values;
        chosen = true;
    }

    /** A dot in a name makes an object, as it does in the index. */
    private Shape at(String path) {
        Shape shape = this;
        for (String name : path.split("\\.", -1)) {
            shape = shape.fields.computeIfAbsent(name, unused -> new Shape());
        }
        return shape;
    }

    private static ObjectNode withDimensions(ObjectNode mapping, Schema schema) {
        String length = schema.parameters() == null ? null : schema.parameters().get(Kind.DIMENSIONS);
        String parameter = Map.of("dense_vector", "dims", "knn_vector", "dimension")
                .get(mapping.path("type").asText());
        if (length != null && parameter != null) {
            mapping.putIfAbsent(parameter, Json.MAPPER.getNodeFactory().numberNode(Integer.parseInt(length)));
        }
        return mapping;
    }

    static String typeOf(JsonNode mapping) {
        return mapping.path("type").asText("object");
    }
}
