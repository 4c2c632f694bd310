package dev.millrace.sink.mapping;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS;

import com.fasterxml.jackson.core.JsonProcessingException;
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
        JsonNode fields;
        try {
            fields = Json.MAPPER.reader(FAIL_ON_TRAILING_TOKENS).readTree(text.isBlank() ? "{}" : text);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(FORMAT, e);
        }
        if (!fields.isObject() || !fields.valueStream().allMatch(value -> value.isObject() || value.isTextual())) {
            throw new IllegalArgumentException(FORMAT);
        }
        fields.forEachEntry((path, value) -> byPath.put(
                path, value instanceof ObjectNode mapping ? mapping : DefaultMappings.named(value.asText())));
        return new MappingOverrides(byPath);
    }
}
