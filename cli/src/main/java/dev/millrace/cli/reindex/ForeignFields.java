package dev.millrace.cli.reindex;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.search.DocumentScroll;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.cli.verify.VerifyOptions;
import dev.millrace.core.Throttle;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the fields that other programs have added to the pipeline's documents.
 *
 * <p>A document that still has the version that the sink gave it holds only the pipeline's fields, and among them any
 * columns that were dropped or hidden since. So a field is foreign if only edited documents have it, and the pipeline
 * does not write it today.
 */
final class ForeignFields {
    private static final int SAMPLE_ROWS = 200;
    private static final int PAGE = 2000;
    private static final int ATTEMPTS = 8;
    /** The names inside a JSON value can be data, so there may be any number of them. */
    private static final int MAX_NESTED_PATHS = 200_000;

    private final Set<List<String>> ours = new HashSet<>();
    private final Set<List<String>> inEditedDocuments = new HashSet<>();

    private ForeignFields() {}

    /** Reads the whole index, and returns the top-level fields that are foreign or have a foreign field inside. */
    static SortedSet<String> in(IndexTables tables, VerifyOptions options, CommandOutput output) {
        ForeignFields fields = new ForeignFields();
        if (tables.members().stream()
                .allMatch(one -> one.placement().destination().upserts())) {
            return fields.names(); // A pass leaves other programs' fields in shared documents.
        }

        try (IndexClient index = new IndexClient(tables.sink(), options.retrier(output))) {
            if (index.refresh(tables.index())) {
                fields.readDocuments(index, tables, options.newThrottle());
            }
            if (!fields.names().isEmpty()) {
                fields.readRows(new IngestSimulator(index), tables);
            }
        }
        return fields.names();
    }

    private SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>();
        inEditedDocuments.stream().filter(path -> !ours.contains(path)).forEach(path -> names.add(path.get(0)));
        names.remove(OriginField.NAME);
        return names;
    }

    private void readDocuments(IndexClient index, IndexTables tables, Throttle throttle) {
        Object query = OriginQueries.ofTables(tables.origins());
        int pageSize = throttle.batch(PAGE);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (DocumentScroll scroll = new DocumentScroll(index, tables.index(), query, true, pageSize, throttle)) {
                scroll.forEachPage(page -> page.forEach(hit -> {
                    JsonNode source = hit.source();
                    addPaths(source, List.of(), hit.isUnedited(source) ? ours : inEditedDocuments);
                }));
                return;
            } catch (DocumentScroll.PageTooLargeException | DocumentScroll.BrokenException e) {
                pageSize = Math.max(1, pageSize / 4);
            }
        }
        throw new CommandException("Cannot read all of " + tables.index() + ". Try again when the cluster is well.");
    }

    /** Where every document has been edited, only the rows can show which fields are the pipeline's. */
    private void readRows(IngestSimulator ingest, IndexTables tables) {
        for (ConnectorSpec source : tables.sources()) {
            List<String> names =
                    tables.tables(source).stream().map(TableRows::name).toList();
            PipelineSource.forEachTable(source, tables.sink(), tables.setup(), table -> {
                if (names.contains(table.rows().name())) {
                    List<PreviewDocument> writes = table.render(table.rows().first(SAMPLE_ROWS)).stream()
                            .flatMap(row -> row.documents().stream())
                            .filter(write -> write.destination().indices().equals(tables.index()))
                            .toList();
                    ingest.stored(writes).stream()
                            .flatMap(stored -> Stream.ofNullable(stored.source()))
                            .forEach(document -> addPaths(document, List.of(), ours));
                }
            });
        }
    }

    private static void addPaths(JsonNode value, List<String> parent, Set<List<String>> paths) {
        if (value.isArray()) {
            value.forEach(element -> addPaths(element, parent, paths));
        } else if (parent.isEmpty() || paths.size() < MAX_NESTED_PATHS) {
            value.forEachEntry((name, inner) -> {
                List<String> path = new ArrayList<>(parent);
                path.add(name);
                paths.add(path);
                addPaths(inner, path, paths);
            });
        }
    }
}
