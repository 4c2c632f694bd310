package dev.millrace.sink.mapping;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The mappings that the settings give single fields, by their dotted paths. */
public record MappingOverrides(Map<String, ObjectNode> byPath) {
    private static final String FORMAT =
            "Give a JSON object of types or mappings, such as {\"area\": \"geo_shape\", \"sku\": {\"type\": \"keyword\"}}.";

    public static MappingOverrides parse(String text) {
        Map<String, ObjectNode> byPath = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : read(text).properties()) {
            if (field.getValue() instanceof ObjectNode mapping) {
                byPath.put(field.getKey(), mapping);
            } else if (field.getValue().isTextual()) {
                byPath.put(
                        field.getKey(),
                        DefaultMappings.named(field.getValue().asText().strip().toLowerCase(Locale.ROOT)));
            } else {
                throw new IllegalArgumentException(FORMAT);
            }
        }
        return new MappingOverrides(byPath);
    }

    private static JsonNode read(String text) {
        try {
            JsonNode tree = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text.isBlank() ? "{}" : text);
            if (tree.isObject()) {
                return tree;
            }
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(FORMAT, e);
        }
        throw new IllegalArgumentException(FORMAT);
    }
}
