package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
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
 * with any origin may belong to another pipeline, and is left alone.
 */
final class ForeignDocumentFinder {
    private static final int PAGE = 2000;

    private final VerifyContext context;
    private final ScanPlanner planner;
    private final Map<String, IndexUse> indices = new LinkedHashMap<>();

    /** {@code table} is the one that the index's findings are listed under. */
    private record IndexUse(String table, Set<Destination> destinations) {}

    ForeignDocumentFinder(VerifyContext context, ScanPlanner planner) {
        this.context = context;
        this.planner = planner;
    }

    /** Notes an index that a table writes to. Patterns are left out, as they can match unrelated indices. */
    void note(String index, String table, Destination destination) {
        indices.computeIfAbsent(index, unused -> new IndexUse(table, new HashSet<>()))
                .destinations()
                .add(destination);
    }

    void find(Set<String> ourTables, Consumer<Difference> found) {
        boolean allTables = context.options().coversAllTables();
        boolean wantsForeign = !context.options().allowsForeign();
        Set<String> sharers = new HashSet<>();
        planner.allDestinations().stream().filter(Destination::shared).forEach(one -> sharers.add(one.table()));
        indices.forEach((index, use) -> {
            Consumer<IndexedDocument> report = hit -> found.accept(difference(use.table(), hit, ourTables));
            boolean exclusive = use.destinations().stream().noneMatch(Destination::shared);
            if (exclusive && allTables) {
                Set<String> expected = new HashSet<>(sharers);
                use.destinations().forEach(destination -> expected.add(destination.table()));
                Object others = OriginQueries.not(OriginQueries.ofTables(expected));
                Object ours = OriginQueries.ofTables(ourTables);
                search(index, wantsForeign ? others : OriginQueries.all(others, ours), report);
            } else if (wantsForeign && (exclusive || allTables)) {
                search(index, OriginQueries.not(OriginQueries.hasOrigin(OriginField.TABLE)), report);
            }
        });
    }

    private void search(String index, Object query, Consumer<IndexedDocument> action) {
        if (context.index().refresh(index)) {
            try (DocumentScroll scroll = new DocumentScroll(
                    context.index(), index, query, OriginField.NAME, PAGE, context.documentThrottle())) {
                scroll.forEachPage(page -> page.forEach(action));
            }
        }
    }

    private static Difference difference(String table, IndexedDocument hit, Set<String> ourTables) {
        JsonNode origin = hit.source().path(OriginField.NAME).path(OriginField.TABLE);
        DifferenceKind kind = ourTables.contains(origin.asText()) ? DifferenceKind.STRAY : DifferenceKind.FOREIGN;
        return Difference.ofDocument(kind, table, hit.address(), hit.version());
    }
}
