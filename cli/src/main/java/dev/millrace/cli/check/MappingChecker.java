package dev.millrace.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.TrialDefinition;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Extends copies of the indices' mappings as one sink would, table by table, so that tables clash with each other too. */
public final class MappingChecker implements AutoCloseable {
    private final ConnectorSpec sink;
    private final IndexClient indices;
    private final ClusterTrial trial;
    private final Map<String, List<JsonNode>> descriptions = new HashMap<>();
    private final Map<String, List<ObjectNode>> byName = new HashMap<>();
    private final Map<String, String> firstTables = new HashMap<>();
    private final Map<String, Boolean> missingPipelines = new HashMap<>();

    MappingChecker(ConnectorSpec sink) {
        this.sink = sink;
        indices = new IndexClient(sink, SearchRetrier.noRetries());
        trial = new ClusterTrial(sink, indices);
    }

    /** Says which of the pipeline's indices the cluster would refuse to create as the sink's settings define them. */
    public static List<String> refusedDefinitions(Pipeline pipeline, WorkerSetup setup) {
        try (MappingChecker mappings = new MappingChecker(pipeline.sink())) {
            pipeline.sources().stream()
                    .filter(source -> source.kind() != ConnectorKind.SEARCH_SOURCE)
                    .forEach(source -> PipelineSource.forEachTable(
                            source, pipeline.sink(), setup, table -> mappings.add(FirstRows.of(table))));
            return mappings.trial.refusedDefinitions().stream()
                    .map(Finding::withoutSeverity)
                    .distinct()
                    .toList();
        }
    }

    /** Where the sink's own rules find no error, the cluster has the last word. */
    List<Finding> add(FirstRows sample) {
        List<Finding> findings = new ArrayList<>();
        sample.byDestination().forEach((place, placements) -> {
            List<Finding> found =
                    placements.stream().flatMap(one -> add(one).stream()).toList();
            findings.addAll(found);
            if (found.stream().noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)) {
                TrialDefinition definition =
                        new TrialDefinition(describe(place.indices()).get(0), placements);
                findings.addAll(trial.judge(place, definition, sample.documents(place)));
            }
        });
        return findings;
    }

    private List<Finding> add(TablePlacement placement) {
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
        if (pipeline != null && missingPipelines.computeIfAbsent(pipeline, this::isMissing)) {
            findings.add(Finding.error(sink, "pipeline", "There is no ingest pipeline " + pipeline + ". Create it."));
        }
        return findings;
    }

    private boolean isMissing(String pipeline) {
        return indices.send("GET", "_ingest", "pipeline", pipeline).status() == 404;
    }

    /** The indices that exist, or else the one that templates would give, if the user may see those. */
    private List<JsonNode> describe(String name) {
        return descriptions.computeIfAbsent(name, unused -> {
            JsonNode found = indices.describe(name);
            if (!found.isEmpty()) {
                return found.valueStream().toList();
            }
            SearchReply simulated = indices.send("POST", "_index_template", "_simulate_index", name.replace('*', '0'));
            return List.of(simulated.body().path("template"));
        });
    }

    private List<ObjectNode> mappingsOf(String name) {
        return describe(name).stream()
                .map(index -> index.path("mappings") instanceof ObjectNode mapping
                        ? mapping.deepCopy()
                        : JsonNodeFactory.instance.objectNode())
                .toList();
    }

    @Override
    public void close() {
        trial.close();
        indices.close();
    }
}
