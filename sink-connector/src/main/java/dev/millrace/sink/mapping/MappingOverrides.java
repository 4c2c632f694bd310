package dev.millrace.sink.mapping;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** The mappings that the settings give single fields, by their dotted paths. */
public record MappingOverrides(Map<String, ObjectNode> byPath) {
    private static final String FORMAT =
            "Give a JSON object of types or mappings, such as {\"area\": \"geo_shape\", \"sku\": {\"type\": \"keyword\"}}.";

    public static MappingOverrides parse(String text) {
        Map<String, ObjectNode> byPath = new LinkedHashMap<>();
        JsonNode fields = read(text);
        if (!fields.isObject() || !fields.valueStream().allMatch(value -> value.isObject() || value.isTextual())) {
            throw new IllegalArgumentException(FORMAT);
        }
        fields.forEachEntry((path, value) -> byPath.put(
                path, value instanceof ObjectNode mapping ? mapping : DefaultMappings.named(value.asText())));
        return new MappingOverrides(byPath);
    }

    private static JsonNode read(String text) {
        try {
            return Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text.isBlank() ? "{}" : text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(FORMAT, e);
        }
    }
}
