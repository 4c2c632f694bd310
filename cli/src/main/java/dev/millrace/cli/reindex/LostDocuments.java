package dev.millrace.cli.reindex;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Finds the tables that a source has loaded and whose documents are not in the index, as after that was deleted. */
final class LostDocuments {
    private static final int SAMPLE_ROWS = 20;

    private LostDocuments() {}

    /**
     * Passes on each such table of one source, with the index that lacks it.
     *
     * @param isNewSink whether the sink has yet to be created, so that Kafka may have dropped the load by now
     */
    static void forEach(
            ConnectClient connect,
            ConnectorSpec source,
            ConnectorSpec sink,
            boolean isNewSink,
            WorkerSetup setup,
            BiConsumer<TableRows, List<String>> action) {
        if (source.kind() == ConnectorKind.SEARCH_SOURCE
                || source.text("snapshot.mode").equalsIgnoreCase("no_data")) {
            return;
        }
        SourceProgress progress = connect.latestProgress(source);
        if (progress.tableCount() == 0 || progress.hasUnseenRequest()) {
            return;
        }
        // A statement may be a journal, whose later rows delete the documents of its first.
        boolean sendsAll =
                source.initialOffsets().isEmpty() && source.text("statement").isEmpty();
        // A sink that has not begun a topic will find the load there.
        Set<String> begun = new HashSet<>();
        if (!isNewSink) {
            SinkOffsets.read(connect, sink.name()).forEach((partition, offset) -> {
                if (offset > 0) {
                    begun.add(partition.topic());
                }
            });
        }
        try (IndexClient indices = new IndexClient(sink, SearchRetrier.noRetries())) {
            PipelineSource.forEachTable(source, sink, setup, table -> {
                if (progress.isPending(table.rows())) {
                    return;
                }
                Set<Destination> archives = table.placements().stream()
                        .filter(TablePlacement::keepsDeleted)
                        .map(TablePlacement::destination)
                        .collect(Collectors.toSet());
                Map<Destination, List<DocumentAddress>> sample = table
                        .render(table.rows().first(SAMPLE_ROWS))
                        .stream()
                        .filter(row -> row.record() != null
                                && (isNewSink || begun.contains(row.record().originalTopic())))
                        .flatMap(row -> row.documents().stream())
                        .collect(Collectors.groupingBy(
                                PreviewDocument::destination,
                                Collectors.mapping(PreviewDocument::address, Collectors.toList())));
                List<String> lacking = sample.entrySet().stream()
                        .filter(place -> lacks(
                                indices,
                                place.getKey(),
                                place.getValue(),
                                sendsAll && !archives.contains(place.getKey())))
                        .map(place -> place.getKey().indices())
                        .sorted()
                        .toList();
                if (!lacking.isEmpty()) {
                    action.accept(table.rows(), lacking);
                }
            });
        }
    }

    /**
     * A write brings a deleted index back, so one that exists is asked for the first rows. That proves nothing where they may be
     * absent on purpose: dropped by a pipeline, or aged out of a family of indices.
     */
    private static boolean lacks(
            IndexClient indices, Destination place, List<DocumentAddress> addresses, boolean expectsAll) {
        int existing = indices.describe(place.indices()).size();
        if (existing != 1 || !expectsAll || place.via() != null || place.pipeline() != null) {
            return existing == 0;
        }
        List<IndexedDocument> found = new ArrayList<>();
        indices.get(addresses, true, (document, unused) -> found.add(document));
        return found.size() * 2 <= addresses.size();
    }
}
