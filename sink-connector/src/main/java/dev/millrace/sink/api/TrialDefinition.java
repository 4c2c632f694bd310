package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.MappingUpdate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Defines a throwaway index that treats one table's documents as the real one would.
 *
 * @param index the settings and mappings of the real index, or those that templates would give it
 */
public record TrialDefinition(JsonNode index, List<TablePlacement> placements) {
    private static final String DEFAULT_PIPELINE = "index.default_pipeline";

    /** The settings that a mapping may depend on, and the pipeline that writes go through. */
    private static final Pattern INHERITED = Pattern.compile(
            "(index\\.)?((analysis|similarity|mapping|knn)(\\..*)?|max_(ngram|shingle)_diff|default_pipeline)");

    /** Whether the index would have the sink's own mappings alone, which take any value of their columns. */
    public boolean isPlain() {
        return index.path("mappings").isEmpty()
                && settings().isEmpty()
                && placements.stream().anyMatch(one -> !one.columns().isEmpty())
                && placements.stream().allMatch(one -> one.destination().pipeline() == null)
                && definitions()
                        .allMatch(one -> one.overrides().byPath().isEmpty()
                                && one.aliases().isEmpty());
    }

    public @Nullable String defaultPipeline() {
        JsonNode pipeline = settings().get(DEFAULT_PIPELINE);
        return pipeline == null ? null : pipeline.asText();
    }

    /**
     * Returns the request that creates the index. It runs no pipeline, which could send a document to a real index.
     *
     * @param hasUnsigned whether the server knows {@code unsigned_long}
     * @param addsExtras whether to add the overrides of fields that are no columns
     */
    public ObjectNode request(String name, boolean hasUnsigned, boolean addsExtras) {
        ObjectNode request = Json.MAPPER.createObjectNode();
        request.putObject("settings")
                .put("index.number_of_shards", 1)
                .put("index.mapping.total_fields.limit", 100_000)
                .<ObjectNode>setAll(settings())
                .put("index.hidden", true)
                .put(DEFAULT_PIPELINE, "_none")
                .put("index.final_pipeline", "_none");
        ObjectNode mapping =
                index.get("mappings") instanceof ObjectNode given ? given.deepCopy() : request.objectNode();
        placements.forEach(one -> one.extend(mapping, hasUnsigned, addsExtras, error -> {}, warning -> {}));
        request.set("mappings", mapping);
        ObjectNode aliases = request.putObject("aliases");
        definitions().forEach(one -> one.aliases().forEach((alias, terms) -> aliases.set(name + "-" + alias, terms)));
        return request;
    }

    /** Whether the server gives this reason because it lacks {@code unsigned_long}, which the sink then does without. */
    public static boolean blamesUnsigned(String reason) {
        return MappingUpdate.blamesUnsigned(reason);
    }

    private Map<String, JsonNode> settings() {
        ObjectNode inherited = Json.MAPPER.createObjectNode();
        // An index's settings are flat, and a template's nested.
        Stream.of(index.path("settings"), index.at("/settings/index"))
                .flatMap(JsonNode::propertyStream)
                .filter(setting -> INHERITED.matcher(setting.getKey()).matches())
                .forEach(setting -> inherited.set(setting.getKey(), setting.getValue()));
        Map<String, JsonNode> settings = IndexDefinition.parseSettings(inherited.toString());
        definitions().forEach(one -> settings.putAll(one.settings()));
        return settings;
    }

    private Stream<IndexDefinition> definitions() {
        return placements.stream().flatMap(one -> Stream.ofNullable(one.shape().definition()));
    }
}
