package dev.millrace.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Extends copies of the indices' mappings as one sink would, table by table, so that tables clash with each other too. */
final class MappingChecker implements AutoCloseable {
    private final ConnectorSpec sink;
    private final IndexClient indices;
    private final Map<String, List<ObjectNode>> byName = new HashMap<>();
    private final Map<String, String> firstTables = new HashMap<>();
    private final Set<String> pipelines = new HashSet<>();

    MappingChecker(ConnectorSpec sink) {
        this.sink = sink;
        indices = new IndexClient(sink, SearchRetrier.noRetries());
    }

    List<Finding> add(TablePlacement placement) {
        Destination place = placement.destination();
        String where = place.table() + " goes to the index " + place.indices() + ". ";
        List<Finding> findings = new ArrayList<>();
        // An index lets a name that differs only in letter case take it over, but both of these tables exist.
        String first = place.shared()
                ? place.table()
                : firstTables.merge(place.indices(), place.table(), (old, unused) -> old);
        if (!first.equals(place.table()) && first.equalsIgnoreCase(place.table())) {
            findings.add(Finding.error(sink, "", where + OriginField.describeClash(first, place.table())));
        }
        for (ObjectNode mapping : byName.computeIfAbsent(place.indices(), this::mappingsOf)) {
            placement.extend(
                    mapping,
                    error -> findings.add(Finding.error(sink, "", where + error)),
                    warning -> findings.add(Finding.warning(sink, "", where + warning)));
        }
        String pipeline = place.pipeline();
        if (pipeline != null
                && pipelines.add(pipeline)
                && indices.send("GET", "_ingest", "pipeline", pipeline).status() == 404) {
            findings.add(Finding.error(sink, "pipeline", "There is no ingest pipeline " + pipeline + ". Create it."));
        }
        return findings;
    }

    /** The mappings of the indices that exist, or else the one that templates would give, if the user may see those. */
    private List<ObjectNode> mappingsOf(String name) {
        JsonNode found = indices.describe(name);
        if (!found.isEmpty()) {
            return found.valueStream().map(MappingChecker::mappingIn).toList();
        }
        SearchReply simulated = indices.send("POST", "_index_template", "_simulate_index", name.replace('*', '0'));
        return List.of(mappingIn(simulated.body().path("template")));
    }

    private static ObjectNode mappingIn(JsonNode index) {
        return index.path("mappings") instanceof ObjectNode mapping ? mapping : JsonNodeFactory.instance.objectNode();
    }

    @Override
    public void close() {
        indices.close();
    }
}
