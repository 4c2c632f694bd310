package dev.millrace.cli.reindex;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.sink.api.model.OriginField;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the indices that hold documents of a pipeline's sources, and that no sink leads a table to any more. */
public final class UnfedIndices {
    private static final int MAX_INDICES = 10_000;

    private UnfedIndices() {}

    /** Returns a sentence for each. {@code all} are the cluster's connectors, since another sink may feed an index. */
    public static List<String> of(Pipeline pipeline, List<ConnectorSpec> all, WorkerSetup setup) {
        List<ConnectorSpec> sources = pipeline.sources().stream()
                .filter(source -> source.kind() != ConnectorKind.SEARCH_SOURCE)
                .toList();
        if (sources.isEmpty()) {
            return List.of();
        }
        try (IndexClient indices = new IndexClient(pipeline.sink(), SearchRetrier.noRetries())) {
            Set<String> unfed = new TreeSet<>();
            sources.forEach(source -> unfed.addAll(holding(indices, source.text("topic.prefix"))));
            for (ConnectorSpec sink : all) {
                if (sink.kind() == ConnectorKind.SINK && !unfed.isEmpty()) {
                    for (String fed : IndexTables.of(Pipeline.among(all, sink.name(), pipeline.connect()), setup)
                            .keySet()) {
                        if (!unfed.remove(fed)) {
                            indices.describe(fed).fieldNames().forEachRemaining(unfed::remove);
                        }
                    }
                }
            }
            return unfed.stream()
                    .map(index -> "No readable table feeds the index " + index
                            + " any more, so its documents are going stale."
                            + " Unless it is an archive, delete it once nothing searches it.")
                    .toList();
        }
    }

    /** A search by a pattern skips hidden indices, and so those that a rebuild is filling or has replaced. */
    private static List<String> holding(IndexClient indices, String prefix) {
        Object query = Map.of("prefix", Map.of(OriginField.path(OriginField.TABLE), prefix + "."));
        Object byIndex = Map.of("terms", Map.of("field", "_index", "size", MAX_INDICES));
        return indices.search(
                        "*",
                        Map.of("size", 0, "terminate_after", 1, "query", query, "aggs", Map.of("indices", byIndex)))
                .at("/aggregations/indices/buckets")
                .findValuesAsText("key");
    }
}
