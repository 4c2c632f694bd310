package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** The mappings that the settings give single fields, by their dotted paths. */
public record MappingOverrides(Map<String, ObjectNode> byPath) {
    private static final String FORMAT =
            "Give a JSON object of types or mappings, such as {\"area\": \"geo_shape\", \"sku\": {\"type\": \"keyword\"}}.";

    public static MappingOverrides parse(String text) {
        Map<String, ObjectNode> byPath = new LinkedHashMap<>();
        JsonNode fields = IndexDefinition.parseObject(text, FORMAT);
        if (!fields.valueStream().allMatch(value -> value.isObject() || value.isTextual())) {
            throw new IllegalArgumentException(FORMAT);
        }
        fields.forEachEntry((path, value) -> byPath.put(
                path, value instanceof ObjectNode mapping ? mapping : DefaultMappings.named(value.asText())));
        return new MappingOverrides(byPath);
    }
}
