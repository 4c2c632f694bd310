package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import dev.millrace.sink.api.model.OriginField;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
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

    /** The parameter that gives each type of vector its length. */
    static final Map<String, String> VECTOR_LENGTHS = Map.of("dense_vector", "dims", "knn_vector", "dimension");

    final Map<String, DocumentShape> fields = new LinkedHashMap<>();
    /** The field's mapping, or null for an object, which its {@link #fields} describe. */
    @Nullable
    ObjectNode mapping;

    ValueFamily family = ValueFamily.OBJECT;

    /** The override as the settings give it. Such a field is added even where the index takes no new ones. */
    @Nullable
    ObjectNode declared;
    /** For an overridden column, the mapping that it would have otherwise. */
    @Nullable
    ObjectNode otherwise;
    /** Whether the row has no such column, so that only an override speaks of the field. */
    boolean isExtra;

    private @Nullable IndexDefinition definition;
    private Set<String> columns = Set.of();
    private HiddenFields hidden = HiddenFields.NONE;
    private FieldNameEscaper names = new FieldNameEscaper();
    private boolean namesDependOnIndex;
    private BiFunction<JsonNode, Set<String>, DocumentShape> rebuild = (existing, metadataFields) -> this;

    private DocumentShape() {}

    /** Without a schema, only the overrides are known. */
    public static DocumentShape of(@Nullable Schema row, IndexDefinition definition, String joinField) {
        return of(row, definition, joinField, MissingNode.getInstance(), Set.of());
    }

    /** {@code toHide} are the fields that the sink's transforms are to hide in the table. */
    public static DocumentShape of(Schema row, IndexDefinition definition, String joinField, Set<String> toHide) {
        DocumentShape shape = of(row, definition, joinField);
        shape.hidden = HiddenFields.in(row, toHide);
        return shape;
    }

    public HiddenFields hidden() {
        return hidden;
    }

    /** The names of the document's top-level fields, as far as the schema tells them. */
    public Set<String> columns() {
        return columns;
    }

    /** It is null for {@link #UNKNOWN}. */
    public @Nullable IndexDefinition definition() {
        return definition;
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
            IndexDefinition definition,
            String joinField,
            JsonNode existing,
            Set<String> metadataFields) {
        MappingOverrides overrides = definition.overrides();
        Set<String> columns = new HashSet<>();
        DocumentShape root = new DocumentShape();
        root.definition = definition;
        if (row != null && row.type() == Schema.Type.STRUCT) {
            Set<String> reserved = new HashSet<>(RESERVED);
            reserved.addAll(metadataFields);
            root.names = new FieldNameEscaper(row, existing, reserved);
            root.columns = row.fields().stream().map(Field::name).collect(Collectors.toSet());
            root.addColumns("", "", row, root.names, existing, path -> {
                columns.add(path);
                return overrides.byPath().get(path);
            });
            root.rebuild = (mapping, metadata) -> of(row, definition, joinField, mapping, metadata);
        }
        overrides.byPath().forEach((path, mapping) -> {
            if (row == null || row.type() != Schema.Type.STRUCT || path.equals(joinField)) {
                root.at(path).override(mapping, ValueFamily.ANY);
            } else if (!columns.contains(path)) {
                root.addExtra(path, mapping);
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
            Function<String, @Nullable ObjectNode> overrides) {
        for (Field field : row.fields()) {
            String name = stored.of(field.name());
            String column = columnPrefix + field.name();
            String path = prefix + name;
            namesDependOnIndex |= column.startsWith("_") || field.name().contains(".") || !name.equals(field.name());
            Schema schema = FieldNameEscaper.elementOf(field.schema());
            ValueKind kind = ValueKind.of(schema);
            ObjectNode byStoredName = overrides.apply(path);
            ObjectNode byColumn = overrides.apply(column);
            ObjectNode override = byColumn == null ? byStoredName : byColumn;
            if (override != null && !(kind == ValueKind.STRUCT && ValueFamily.isContainer(override))) {
                DocumentShape leaf = at(path);
                leaf.override(override, ValueFamily.of(kind));
                leaf.mapping = withDimensions(override.deepCopy(), schema);
                leaf.otherwise =
                        kind == ValueKind.STRUCT || kind == ValueKind.MAP ? null : DefaultMappings.mappingOf(schema);
            } else if (kind == ValueKind.STRUCT) {
                if (override != null) {
                    at(path).override(override, ValueFamily.OBJECT);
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

    /** Leaves out a field that only a table with that column can have: one with an escaped name, or a vector without a length. */
    private void addExtra(String path, ObjectNode override) {
        String length = VECTOR_LENGTHS.get(typeOf(override));
        List<String> steps = List.of(path.split("\\.", -1));
        if ((length != null && !override.has(length))
                || path.startsWith("_")
                || steps.stream().anyMatch(String::isBlank)) {
            return;
        }
        DocumentShape shape = this;
        for (String name : steps) {
            if (shape.mapping != null && !ValueFamily.isContainer(shape.mapping)) {
                return;
            }
            shape = shape.fields.computeIfAbsent(name, unused -> {
                DocumentShape extra = new DocumentShape();
                extra.isExtra = true;
                return extra;
            });
        }
        if (shape.isExtra || ValueFamily.isContainer(override)) {
            shape.override(override, shape.isExtra ? ValueFamily.ANY : ValueFamily.OBJECT);
        }
    }

    private void override(ObjectNode override, ValueFamily values) {
        declared = override;
        mapping = override;
        family = values;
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
        String parameter = VECTOR_LENGTHS.get(typeOf(mapping));
        if (length != null && parameter != null) {
            mapping.putIfAbsent(parameter, Json.MAPPER.getNodeFactory().numberNode(Integer.parseInt(length)));
        }
        return mapping;
    }

    boolean isOverridden() {
        return declared != null;
    }

    static String typeOf(JsonNode mapping) {
        return mapping.path("type").asText("object");
    }
}
