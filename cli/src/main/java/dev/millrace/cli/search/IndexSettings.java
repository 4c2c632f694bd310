package dev.millrace.cli.search;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.GcDeletes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of some indices that decide what becomes of a document.
 *
 * @param indices each index's settings, its mapping of {@code _source}, and its fields' types
 */
public record IndexSettings(JsonNode indices) {
    private static final String NONE = "_none";

    public static IndexSettings of(IndexClient index, String names) {
        return new IndexSettings(index.ask(
                "GET",
                path(names),
                Map.of("filter_path", "error,*.settings,*.mappings._source,*.mappings.properties.*.type"),
                null));
    }

    /** Returns why the indices do not give back what was written, or null if they do. */
    public @Nullable String sourceProblem() {
        return indices.propertyStream()
                .filter(index -> !keepsSource(index.getValue()))
                .map(index -> "The index " + index.getKey() + " does not keep whole documents in _source. Verify an"
                        + " index without synthetic, disabled or pruned _source.")
                .findFirst()
                .orElse(null);
    }

    /** The ingest pipelines that a write goes through, given the one that it names. */
    public List<String> pipelines(@Nullable String named) {
        return Stream.of(Objects.requireNonNullElse(named, setting("default_pipeline")), setting("final_pipeline"))
                .filter(name -> !name.isEmpty() && !name.equals(NONE))
                .toList();
    }

    /** Whether a top-level field is a vector, which Elasticsearch 9.2 gives back from its index and not as it was written. */
    public boolean isVector(String field) {
        return indices.valueStream()
                .anyMatch(index -> index.at("/mappings/properties")
                        .path(field)
                        .path("type")
                        .asText()
                        .equals("dense_vector"));
    }

    /** How long the version of a deleted document blocks writes with a lower one. */
    public Duration deletesRemembered() {
        return GcDeletes.parse(setting("gc_deletes"));
    }

    private String setting(String name) {
        return indices.valueStream()
                .map(index -> index.at("/settings/index").path(name).asText())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static boolean keepsSource(JsonNode index) {
        JsonNode source = index.at("/mappings/_source");
        String mode = index.at("/settings/index/mapping/source/mode")
                .asText(source.path("mode").asText());
        return source.path("enabled").asBoolean(true)
                && source.path("includes").isEmpty()
                && source.path("excludes").isEmpty()
                && (mode.isEmpty() || mode.equalsIgnoreCase("stored"));
    }
}
