package dev.millrace.sink.mapping;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.core.Json;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the settings of one target say that its indices are.
 *
 * @param declarer the connector and the target. Several may write one index, and none undoes what another has declared.
 * @param settings by their full names, with the values as the server gives them back
 * @param isDeclared whether settings or aliases are given, if only as an empty object. A new index then begins behind an alias.
 * @param keepsDeleted whether the index has documents that no pass renews
 * @param upserts whether its documents are shared
 */
public record IndexDefinition(
        String declarer,
        MappingOverrides overrides,
        Map<String, JsonNode> settings,
        Map<String, JsonNode> aliases,
        boolean isDeclared,
        boolean keepsDeleted,
        boolean upserts) {
    private static final String SETTINGS_FORMAT =
            "Give a JSON object of index settings, such as {\"number_of_shards\": 3}.";
    private static final String ALIASES_FORMAT =
            "Give a JSON object with an object for each alias, such as {\"shop\": {}, \"open\": {\"filter\": {\"term\": {\"open\": true}}}}.";

    public static Map<String, JsonNode> parseSettings(String text) {
        Map<String, JsonNode> settings = flatten(parseObject(text, SETTINGS_FORMAT));
        settings.values().removeIf(JsonNode::isNull);
        for (String name : settings.keySet()) {
            if (name.matches("index\\.(settings|mappings|aliases)\\..*")) {
                throw new IllegalArgumentException(
                        SETTINGS_FORMAT + " Fields go in mapping.overrides, and aliases in index.aliases.");
            } else if (name.matches("index\\.(hidden|blocks\\..*)")) {
                throw new IllegalArgumentException("The sink sets " + name + " itself during a rebuild. Remove it.");
            }
        }
        return settings;
    }

    public static Map<String, JsonNode> parseAliases(String text) {
        Map<String, JsonNode> aliases = new TreeMap<>();
        parseObject(text, ALIASES_FORMAT).forEachEntry(aliases::put);
        if (!aliases.values().stream().allMatch(JsonNode::isObject)) {
            throw new IllegalArgumentException(ALIASES_FORMAT);
        } else if (aliases.keySet().stream()
                .anyMatch(name -> !name.matches("[^-_+\\\\/*?\"<>|,#:\\s{][^\\\\/*?\"<>|,#:\\s{]*"))) {
            throw new IllegalArgumentException(
                    "An alias has no variable, no blank and none of \\ / * ? \" < > | , # : and starts with none of - _ + .");
        }
        return aliases;
    }

    /** Gives settings, however they are nested, their full names. A null stays, and other values become text. */
    static Map<String, JsonNode> flatten(JsonNode settings) {
        Map<String, JsonNode> flat = new TreeMap<>();
        settings.forEachEntry(
                (name, value) -> flatten(name.matches("index(\\..*)?") ? name : "index." + name, value, flat));
        return flat;
    }

    static JsonNode parseObject(String text, String format) {
        try {
            JsonNode parsed = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text.isBlank() ? "{}" : text);
            if (!parsed.isObject()) {
                throw new IllegalArgumentException(format);
            }
            return parsed;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(format, e);
        }
    }

    private static void flatten(String name, JsonNode value, Map<String, JsonNode> flat) {
        if (value.isObject()) {
            value.forEachEntry((part, inner) -> flatten(name + "." + part, inner, flat));
        } else if (value.isArray()) {
            flat.put(
                    name,
                    Json.MAPPER.valueToTree(
                            value.valueStream().map(JsonNode::asText).toList()));
        } else {
            flat.put(name, value.isNull() ? value : TextNode.valueOf(value.asText()));
        }
    }
}
