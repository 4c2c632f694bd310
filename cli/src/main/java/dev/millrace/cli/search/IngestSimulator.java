package dev.millrace.cli.search;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.DocumentAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what the cluster would store for a document, by simulating its ingest pipelines. It is not thread-safe. */
public final class IngestSimulator {
    private final IndexClient index;
    private final Map<String, IndexSettings> settings = new HashMap<>();

    /** Both parts are null if a processor drops the document. */
    public record Stored(
            @Nullable ObjectNode source, @Nullable String rejection) {}

    public IngestSimulator(IndexClient index) {
        this.index = index;
    }

    public IndexSettings settings(String names) {
        return settings.computeIfAbsent(names, unused -> IndexSettings.of(index, names));
    }

    public List<String> pipelines(PreviewDocument write) {
        return settings(write.address().index()).pipelines(write.destination().pipeline());
    }

    /** The document before any ingest pipeline. */
    public static Stored asSent(PreviewDocument write) {
        return new Stored(parse(write.content()), null);
    }

    /** Returns one result for each document, in their order. */
    public List<Stored> stored(List<PreviewDocument> writes) {
        List<Stored> stored = new ArrayList<>();
        Map<List<String>, List<Integer>> byPipelines = new HashMap<>();
        for (PreviewDocument write : writes) {
            byPipelines
                    .computeIfAbsent(pipelines(write), unused -> new ArrayList<>())
                    .add(stored.size());
            stored.add(asSent(write));
        }
        byPipelines.forEach((pipelines, places) -> {
            for (String pipeline : pipelines) {
                List<Integer> alive = places.stream()
                        .filter(place -> stored.get(place).source() != null)
                        .toList();
                List<ObjectNode> documents = alive.stream()
                        .map(place -> document(writes.get(place).address(), stored.get(place)))
                        .toList();
                JsonNode results = simulate(pipeline, documents);
                for (int i = 0; i < alive.size(); i++) {
                    stored.set(alive.get(i), result(pipeline, results.path(i)));
                }
            }
        });
        return stored;
    }

    private JsonNode simulate(String pipeline, List<ObjectNode> documents) {
        if (documents.isEmpty()) {
            return Json.MAPPER.createArrayNode();
        }
        String path = path("_ingest", "pipeline", pipeline, "_simulate");
        JsonNode results =
                index.ask("POST", path, Map.of(), Map.of("docs", documents)).path("docs");
        if (results.size() != documents.size()) {
            throw new CommandException("The simulation of the ingest pipeline " + pipeline + " lacks some documents.");
        }
        return results;
    }

    /** Only an error's type is kept, since its reason may quote a row's value. */
    private static Stored result(String pipeline, JsonNode result) {
        if (result.has("error")) {
            String type = result.at("/error/type").asText();
            return new Stored(null, "the ingest pipeline " + pipeline + ": " + type);
        }
        return new Stored(result.at("/doc/_source") instanceof ObjectNode source ? source : null, null);
    }

    private static ObjectNode document(DocumentAddress address, Stored stored) {
        ObjectNode document =
                Json.MAPPER.createObjectNode().put("_index", address.index()).put("_id", address.id());
        if (address.routing() != null) {
            document.put("_routing", address.routing());
        }
        return document.set("_source", stored.source());
    }

    /** A processor sees 10.0 and 10 as values of different types, so numbers keep their notation. */
    private static ObjectNode parse(byte[] json) {
        try {
            return (ObjectNode) Json.MAPPER
                    .reader()
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException("A document is nested too deeply to be compared.", e);
        }
    }
}
