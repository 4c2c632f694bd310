package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import dev.millrace.sink.api.model.OriginField;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The fields that documents of one schema need in an index. Made once for each schema, and compared by identity. */
public final class DocumentShape {
    public static final DocumentShape UNKNOWN = new DocumentShape();

    /** The names that every server refuses for a column. A server may reserve more, which it lists itself. */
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

    final Map<String, DocumentShape> fields = new LinkedHashMap<>();
    /** The field's mapping, or null for an object, which its {@link #fields} describe. */
    @Nullable
    ObjectNode mapping;

    ValueFamily family = ValueFamily.OBJECT;
    /** Whether the settings give this mapping. It is then added even where the index takes no new fields. */
    boolean isOverridden;

    private FieldNameEscaper names = new FieldNameEscaper();
    private boolean namesDependOnIndex;
    private BiFunction<JsonNode, Set<String>, DocumentShape> rebuild = (existing, metadataFields) -> this;

    private DocumentShape() {}

    /** Without a schema, only the overrides are known. With one, those for fields that it lacks are left out. */
    public static DocumentShape of(@Nullable Schema row, MappingOverrides overrides, String joinField) {
        return of(row, overrides, joinField, MissingNode.getInstance(), Set.of());
    }

    /** The names of the columns in the index that this shape is for, or else in a new index. */
    public FieldNameEscaper names() {
        return names;
    }

    /** Returns false if every index takes the columns' names as they are. */
    public boolean namesDependOnIndex() {
        return namesDependOnIndex;
    }

    /** Returns the shape with the field names that it has in an index with this mapping and these metadata fields. */
    public DocumentShape in(JsonNode existing, Set<String> metadataFields) {
        return namesDependOnIndex ? rebuild.apply(existing, metadataFields) : this;
    }

    private static DocumentShape of(
            @Nullable Schema row,
            MappingOverrides overrides,
            String joinField,
            JsonNode existing,
            Set<String> metadataFields) {
        DocumentShape root = new DocumentShape();
        if (row != null && row.type() == Schema.Type.STRUCT) {
            Set<String> reserved = new HashSet<>(RESERVED);
            reserved.addAll(metadataFields);
            root.names = new FieldNameEscaper(row, existing, reserved);
            root.addColumns("", "", row, root.names, existing, overrides);
            root.rebuild = (mapping, metadata) -> of(row, overrides, joinField, mapping, metadata);
        }
        overrides.byPath().forEach((path, mapping) -> {
            if (row == null || row.type() != Schema.Type.STRUCT || path.equals(joinField)) {
                root.at(path).override(mapping.deepCopy(), ValueFamily.ANY);
            }
        });
        return root;
    }

    /** Overrides may name a column as the table does ({@code columnPrefix}) or as the index does ({@code prefix}). */
    private void addColumns(
            String columnPrefix,
            String prefix,
            Schema row,
            FieldNameEscaper stored,
            JsonNode existing,
            MappingOverrides overrides) {
        for (Field field : row.fields()) {
            String name = stored.of(field.name());
            String column = columnPrefix + field.name();
            String path = prefix + name;
            namesDependOnIndex |= column.startsWith("_") || field.name().contains(".") || !name.equals(field.name());
            Schema schema = FieldNameEscaper.elementOf(field.schema());
            ValueKind kind = ValueKind.of(schema);
            ObjectNode override =
                    overrides.byPath().getOrDefault(column, overrides.byPath().get(path));
            if (override != null && !(kind == ValueKind.STRUCT && ValueFamily.isContainer(override))) {
                at(path).override(withDimensions(override.deepCopy(), schema), ValueFamily.of(kind));
            } else if (kind == ValueKind.STRUCT) {
                if (override != null) {
                    at(path).override(override.deepCopy(), ValueFamily.OBJECT);
                }
                JsonNode existingInside = FieldNameEscaper.mappingAt(existing, name);
                FieldNameEscaper inner = new FieldNameEscaper(schema, existingInside, Set.of());
                addColumns(column + ".", path + ".", schema, inner, existingInside, overrides);
                stored.embed(field.name(), inner);
            } else if (kind != ValueKind.MAP) {
                DocumentShape leaf = at(path);
                leaf.mapping = DefaultMappings.mappingOf(schema);
                leaf.family = ValueFamily.of(kind);
            }
        }
    }

    private void override(ObjectNode override, ValueFamily values) {
        mapping = override;
        family = values;
        isOverridden = true;
    }

    /** A dot in a name makes an object, as it does in the index. */
    private DocumentShape at(String path) {
        DocumentShape shape = this;
        for (String name : path.split("\\.", -1)) {
            shape = shape.fields.computeIfAbsent(name, unused -> new DocumentShape());
        }
        return shape;
    }

    private static ObjectNode withDimensions(ObjectNode mapping, Schema schema) {
        String length = schema.parameters() == null ? null : schema.parameters().get(ValueKind.DIMENSIONS);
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
