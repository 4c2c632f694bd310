package dev.millrace.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.SchemaBuilderException;

/**
 * Writes and reads a schema as a header: {@code [1, type]}. A type is its kind in lower case, with {@code ?} if optional, or an
 * object that has that under {@code is} and more beside it. A change envelope is only its name and its row's fields.
 */
final class TypesHeader {
    private static final int VERSION = 1;

    private TypesHeader() {}

    static byte[] write(Schema schema) {
        return Json.MAPPER
                .createArrayNode()
                .add(VERSION)
                .add(describe(schema))
                .toString()
                .getBytes(StandardCharsets.UTF_8);
    }

    static Schema read(byte[] header) {
        try {
            JsonNode root = Json.MAPPER.readTree(header);
            if (root.path(0).asInt() != VERSION) {
                throw new DataException("The types header is not in format " + VERSION
                        + ". If a later Millrace wrote it, upgrade this one.");
            }
            return schemaOf(root.required(1));
        } catch (IOException | IllegalArgumentException | SchemaBuilderException e) {
            throw new DataException("The types header is damaged. Only MillraceConverter should write it.", e);
        }
    }

    private static JsonNode describe(Schema schema) {
        ObjectNode node = Json.MAPPER.createObjectNode();
        String changesOf = Envelope.nameIfPlain(schema);
        if (changesOf != null) {
            describeFields(schema.field(Envelope.AFTER).schema(), node.put("changes", changesOf));
            return node;
        }
        ValueKind kind = ValueKind.of(schema);
        node.put("is", kind.name().toLowerCase(Locale.ROOT) + (schema.isOptional() ? "?" : ""));
        if (schema.name() != null && kind.schemaName() == null) {
            node.put("name", schema.name());
        }
        if (schema.version() != null) {
            node.put("version", schema.version());
        }
        if (schema.parameters() != null) {
            schema.parameters().forEach(node.putObject("parameters")::put);
        }
        switch (schema.type()) {
            case STRUCT -> describeFields(schema, node);
            case ARRAY -> node.set("of", describe(schema.valueSchema()));
            case MAP ->
                node.<ObjectNode>set("by", describe(schema.keySchema())).set("of", describe(schema.valueSchema()));
            default -> {}
        }
        return node.size() == 1 ? node.get("is") : node;
    }

    private static void describeFields(Schema struct, ObjectNode node) {
        ObjectNode fields = node.putObject("fields");
        for (Field field : struct.fields()) {
            fields.set(field.name(), describe(field.schema()));
        }
    }

    private static Schema schemaOf(JsonNode node) {
        if (node.has("changes")) {
            String name = node.get("changes").asText();
            return Envelope.schema(name, withFields(Envelope.row(name), node).build());
        }
        String is = (node.isObject() ? node.required("is") : node).asText();
        ValueKind kind = ValueKind.valueOf(is.replace("?", "").toUpperCase(Locale.ROOT));
        SchemaBuilder builder =
                switch (kind) {
                    case STRUCT, GEO_POINT -> withFields(SchemaBuilder.struct(), node);
                    case ARRAY, VECTOR -> SchemaBuilder.array(schemaOf(node.required("of")));
                    case MAP -> SchemaBuilder.map(schemaOf(node.required("by")), schemaOf(node.required("of")));
                    default -> kind.builder();
                };
        builder.name(node.has("name") ? node.get("name").asText() : kind.schemaName());
        if (node.has("version")) {
            builder.version(node.get("version").asInt());
        }
        node.path("parameters").forEachEntry((name, value) -> builder.parameter(name, value.asText()));
        return (is.endsWith("?") ? builder.optional() : builder).build();
    }

    private static SchemaBuilder withFields(SchemaBuilder struct, JsonNode node) {
        node.required("fields").forEachEntry((name, type) -> struct.field(name, schemaOf(type)));
        return struct;
    }
}
