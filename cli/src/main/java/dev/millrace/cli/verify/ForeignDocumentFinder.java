package dev.millrace.cli.verify;

import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.search.DocumentScroll;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds the documents in a table's indices that do not carry its origin. Where tables may share an index, a document
 * with any origin is somebody's, and is left to its own pipeline.
 */
final class ForeignDocumentFinder {
    private static final int PAGE = 2000;

    private final VerifyContext bench;
    private final ScanPlanner survey;
    private final Map<String, Tenants> indices = new LinkedHashMap<>();

    /** {@code table} is the one that the index's findings are listed under. */
    private record Tenants(String table, Set<Destination> destinations) {}

    ForeignDocumentFinder(VerifyContext bench, ScanPlanner survey) {
        this.bench = bench;
        this.survey = survey;
    }

    /** Only names that are written to are searched, since a pattern can match indices that are none of ours. */
    void note(String index, String table, Destination destination) {
        indices.computeIfAbsent(index, unused -> new Tenants(table, new HashSet<>()))
                .destinations()
                .add(destination);
    }

    void find(Set<String> ourTables, Consumer<Difference> found) {
        boolean allTables = bench.criteria().coversAllTables();
        boolean wantsForeign = !bench.criteria().allowsForeign();
        Set<String> sharers = new HashSet<>();
        survey.allDestinations().stream().filter(Destination::shared).forEach(one -> sharers.add(one.table()));
        indices.forEach((index, tenants) -> {
            boolean exclusive = tenants.destinations().stream().noneMatch(Destination::shared);
            if (exclusive && allTables) {
                Set<String> expected = new HashSet<>(sharers);
                tenants.destinations().forEach(destination -> expected.add(destination.table()));
                Object others = OriginQueries.not(OriginQueries.ofTables(expected));
                Object ours = OriginQueries.ofTables(ourTables);
                search(index, wantsForeign ? others : OriginQueries.all(others, ours), hit -> {
                    String origin = hit.source()
                            .path(OriginField.NAME)
                            .path(OriginField.TABLE)
                            .asText();
                    found.accept(difference(
                            ourTables.contains(origin) ? DifferenceKind.STRAY : DifferenceKind.FOREIGN, tenants, hit));
                });
            } else if (wantsForeign && (exclusive || allTables)) {
                search(
                        index,
                        OriginQueries.not(OriginQueries.hasOrigin(OriginField.TABLE)),
                        hit -> found.accept(difference(DifferenceKind.FOREIGN, tenants, hit)));
            }
        });
    }

    private void search(String index, Object query, Consumer<IndexedDocument> action) {
        if (bench.index().refresh(index)) {
            int pageSize = bench.documentPace().batch(PAGE);
            try (DocumentScroll scroll = new DocumentScroll(bench.index(), index, query, OriginField.NAME, pageSize)) {
                scroll.forEachPage(page -> {
                    page.forEach(action);
                    Waiting.pause(bench.documentPace().restAfter(page.size()));
                });
            }
        }
    }

    private static Difference difference(DifferenceKind kind, Tenants tenants, IndexedDocument hit) {
        return Difference.ofDocument(kind, tenants.table(), hit.address(), hit.version());
    }
}
