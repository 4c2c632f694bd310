package dev.millrace.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.TrialDefinition;
import dev.millrace.sink.api.model.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the search cluster judge what only it can: the definition of a table's index, and the table's first documents. */
final class ClusterTrial implements AutoCloseable {
    private final ConnectorSpec sink;
    private final SearchClient client;
    private final IngestSimulator ingest;
    private final List<Finding> refusedDefinitions = new ArrayList<>();

    ClusterTrial(ConnectorSpec sink, IndexClient indices) {
        this.sink = sink;
        client = new SearchClient(new SinkPreview(sink.resolved()).connection());
        ingest = new IngestSimulator(indices);
    }

    /** {@code documents} come with their rows' keys. */
    List<Finding> judge(
            Destination place, TrialDefinition definition, List<Map.Entry<String, PreviewDocument>> documents) {
        List<Finding> findings = new ArrayList<>();
        if (definition.isPlain()) {
            return findings;
        }
        // The first name keeps clear of the user's templates, and the second is within the sink's documented role.
        List<String> stems = List.of("millrace-check", place.indices().replace('*', '0') + "-gen-check");
        String obstacle = "";
        for (String stem : stems) {
            try (TrialIndex index = new TrialIndex(client, stem)) {
                Optional<SearchReply> refusal = create(index, definition, findings);
                if (refusal.isEmpty()) {
                    tryDocuments(index, place, ingested(place, definition, documents, findings), findings);
                    return findings;
                } else if (blamesDefinition(refusal.get())) {
                    Finding refused = Finding.error(
                            sink,
                            "",
                            "The cluster refuses the definition of " + place.indices() + ": " + reason(refusal.get())
                                    + ". Correct mapping.overrides, index.settings or index.aliases, or install the"
                                    + " module that it lacks.");
                    refusedDefinitions.add(refused);
                    findings.add(refused);
                    return findings;
                }
                obstacle = CommandException.describe(refusal.get().failure("create a trial index"));
            } catch (SearchException e) {
                obstacle = CommandException.describe(e);
                break;
            }
        }
        findings.add(Finding.note(
                sink, "", "The cluster has not judged the documents of " + place.table() + ". " + obstacle));
        return findings;
    }

    List<Finding> refusedDefinitions() {
        return refusedDefinitions;
    }

    @Override
    public void close() {
        client.close();
    }

    /** The sink does without the overrides of fields that are no columns if the index refuses them, and so does the trial. */
    private Optional<SearchReply> create(TrialIndex index, TrialDefinition definition, List<Finding> findings) {
        Optional<SearchReply> refusal = index.create(definition, true);
        if (refusal.filter(ClusterTrial::blamesDefinition).isEmpty()
                || index.create(definition, false).isPresent()) {
            return refusal;
        }
        findings.add(Finding.warning(
                sink,
                "mapping.overrides",
                "Indices would get only the overrides of their own columns, since the cluster refuses one: "
                        + reason(refusal.get())
                        + ". Correct that override, or move it to the target that it is meant for."));
        return Optional.empty();
    }

    /** Simulates the ingest pipelines, which may change, drop or refuse a document. */
    private List<TrialDocument> ingested(
            Destination place,
            TrialDefinition definition,
            List<Map.Entry<String, PreviewDocument>> documents,
            List<Finding> findings) {
        String pipeline = place.pipeline() == null ? definition.defaultPipeline() : place.pipeline();
        List<IngestSimulator.Stored> stored;
        try {
            stored = ingest.stored(documents.stream()
                    .map(document -> through(pipeline, document.getValue()))
                    .toList());
        } catch (CommandException e) {
            findings.add(Finding.note(
                    sink, "pipeline", "The documents of " + place.table() + " were not tried. " + e.getMessage()));
            return List.of();
        }
        List<TrialDocument> survivors = new ArrayList<>();
        Map<String, List<String>> refused = new TreeMap<>();
        for (int i = 0; i < stored.size(); i++) {
            String key = documents.get(i).getKey();
            IngestSimulator.Stored result = stored.get(i);
            if (result.rejection() != null) {
                refused.computeIfAbsent(result.rejection(), unused -> new ArrayList<>())
                        .add(key);
            } else if (result.source() != null) {
                survivors.add(new TrialDocument(
                        key, documents.get(i).getValue().address().routing(), result.source()));
            }
        }
        refused.forEach((why, keys) -> findings.add(Finding.error(
                sink,
                "pipeline",
                rows(keys, place) + " would be rejected by " + why + ". Have the pipeline accept such rows.")));
        return survivors;
    }

    private void tryDocuments(
            TrialIndex index, Destination place, List<TrialDocument> documents, List<Finding> findings) {
        if (documents.isEmpty()) {
            return;
        }
        String remedy =
                " Convert the value in a transform, a statement or the pipeline, or give the field another mapping.";
        Map<String, List<String>> rejected = new TreeMap<>();
        index.write(documents)
                .forEach((at, why) -> rejected.computeIfAbsent(why, unused -> new ArrayList<>())
                        .add(documents.get(at).key()));
        rejected.forEach((why, keys) -> findings.add(Finding.error(
                sink,
                "",
                rows(keys, place) + " would be rejected by the index " + place.indices() + " (" + why + ")."
                        + remedy)));
        index.malformed(documents)
                .forEach((field, places) -> findings.add(Finding.warning(
                        sink,
                        "",
                        rows(
                                        places.stream()
                                                .sorted()
                                                .map(at -> documents.get(at).key())
                                                .toList(),
                                        place) + " would not be found by a field, since " + place.indices()
                                + " cannot read the value of " + field + "." + remedy)));
    }

    private static PreviewDocument through(@Nullable String pipeline, PreviewDocument document) {
        Destination place = document.destination();
        Destination piped =
                new Destination(place.table(), place.indices(), place.via(), place.shared(), pipeline, place.upserts());
        return new PreviewDocument(document.placement().at(piped), document.address(), document.content());
    }

    private static String rows(List<String> keys, Destination place) {
        return "The row " + keys.get(0) + (keys.size() > 1 ? " and " + (keys.size() - 1) + " more" : "") + " of "
                + place.table();
    }

    /** A cluster that has no room for another shard says so with a validation error. */
    private static boolean blamesDefinition(SearchReply refusal) {
        return refusal.status() == 400
                && !refusal.error().path("type").asText().matches("validation_exception|invalid_index_name_exception");
    }

    private static String reason(SearchReply refusal) {
        List<String> reasons = Stream.iterate(refusal.error(), JsonNode::isObject, error -> error.path("caused_by"))
                .map(error -> error.path("reason").asText().replaceFirst("\\.$", ""))
                .toList();
        return reasons.isEmpty() || reasons.get(0).endsWith(reasons.get(reasons.size() - 1))
                ? reasons.stream().findFirst().orElse(refusal.toString())
                : reasons.get(0) + ": " + reasons.get(reasons.size() - 1);
    }
}
