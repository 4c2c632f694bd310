package dev.millrace.cli.remove;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the indices that hold nothing but a pipeline's documents, with the hidden generations of their rebuilds. */
final class OwnedIndices {
    private static final String NO_ORIGIN = "";

    private OwnedIndices() {}

    /**
     * @param neighbours the other sinks of the pipeline's sources, whose documents look the same
     * @param kept gets a sentence for each index that is not the pipeline's alone
     */
    static List<String> of(
            Pipeline pipeline,
            List<Pipeline> neighbours,
            WorkerSetup setup,
            IndexClient cluster,
            Consumer<String> kept) {
        List<Destination> places = destinations(pipeline, setup);
        Set<String> tables = places.stream().map(Destination::table).collect(Collectors.toSet());
        Map<String, String> otherSinks = new HashMap<>();
        for (Pipeline neighbour : neighbours) {
            destinations(neighbour, setup)
                    .forEach(place -> behind(place, cluster)
                            .forEach(index ->
                                    otherSinks.put(index, neighbour.sink().name())));
        }
        Map<String, Boolean> byPattern = new TreeMap<>();
        places.forEach(place -> behind(place, cluster)
                .forEach(index -> byPattern.merge(index, place.via() != null, Boolean::logicalAnd)));
        List<String> owned = new ArrayList<>();
        byPattern.forEach((index, isOfFamily) -> {
            List<String> origins = origins(index, tables.size() + 1, cluster);
            if (otherSinks.containsKey(index)) {
                kept.accept("The index " + index + " stays, since " + otherSinks.get(index) + " writes it too.");
            } else if (!tables.containsAll(origins)) {
                kept.accept("The index " + index + " stays, since it has documents that these tables did not give.");
            } else if (!isOfFamily || !origins.isEmpty()) { // An empty index that only fits a pattern may be anyone's.
                owned.add(index);
            }
        });
        if (pipeline.sources().isEmpty()
                || pipeline.sources().stream().anyMatch(one -> one.kind() == ConnectorKind.SEARCH_SOURCE)) {
            kept.accept("Indices that no MySQL source of Millrace feeds stay, since nothing lists them.");
        }
        return owned;
    }

    private static List<Destination> destinations(Pipeline pipeline, WorkerSetup setup) {
        List<Destination> places = new ArrayList<>();
        pipeline.sources().stream()
                .filter(source -> source.kind() != ConnectorKind.SEARCH_SOURCE)
                .forEach(source -> PipelineSource.forEachTable(
                        source,
                        pipeline.sink(),
                        setup,
                        table -> table.placements().forEach(place -> places.add(place.destination()))));
        return places;
    }

    private static List<String> behind(Destination place, IndexClient cluster) {
        List<String> indices = new ArrayList<>();
        cluster.describe(place.indices()).fieldNames().forEachRemaining(indices::add);
        Pattern generation = Pattern.compile(Pattern.quote(place.indices()).replace("*", "\\E.*\\Q") + "-gen-\\d+");
        cluster.namesWithHidden(place.indices() + "-gen-*").stream()
                .filter(generation.asMatchPredicate())
                .forEach(indices::add);
        return indices;
    }

    private static List<String> origins(String index, int limit, IndexClient cluster) {
        cluster.refresh(index);
        String field = OriginField.path(OriginField.TABLE);
        if (cluster.count(index, OriginQueries.not(OriginQueries.hasOrigin(OriginField.TABLE))) > 0) {
            return List.of(NO_ORIGIN);
        }
        Object byTable = Map.of("terms", Map.of("field", field, "size", limit));
        return cluster.search(index, Map.of("size", 0, "aggs", Map.of("tables", byTable)))
                .at("/aggregations/tables/buckets")
                .findValuesAsText("key");
    }
}
