package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** A connector's or a worker's settings. */
final class Settings {
    private Settings() {}

    static Map<String, String> of(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, setting -> setting.getValue().asText()));
    }

    /** The later ones win. */
    @SafeVarargs
    static Map<String, String> merge(Map<String, String>... layers) {
        Map<String, String> all = new HashMap<>();
        for (Map<String, String> layer : layers) {
            all.putAll(layer);
        }
        return all;
    }
}
