package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.DocumentPart;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.SharedDocument;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.rebuild.DocumentPages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Searches for the documents that the sink has written, by their {@code _origin}. */
record DocumentFinder(SearchClient client) {
    private static final int PAGE_SIZE = 2000;

    List<StoredDocument> find(Destination destination, Collection<String> rows) {
        List<StoredDocument> found = new ArrayList<>();
        search(destination, Map.of("terms", onOrigin(OriginField.ROW, rows)), found::addAll);
        // In a shared document, the row that matched may be another table's.
        found.removeIf(copy -> copy.row() == null);
        return found;
    }

    long count(Destination destination, List<IndexSweep.Span> spans) {
        return client.count(destination.indices(), Map.of(), ofDestination(destination, anyOf(destination, spans)));
    }

    /** Hands over the documents that the sweep covers and no pass has skipped, as of the last refresh. */
    void scan(IndexSweep sweep, Consumer<List<StoredDocument>> pages) {
        Destination destination = sweep.destination();
        Object covered = anyOf(destination, sweep.spans());
        if (sweep.terms().skipped().isEmpty()) {
            search(destination, covered, pages);
            return;
        }
        // Nearly all old documents have been skipped, so their seqs are read first, and only the others whole.
        new HashLookup(client).scanSeqs(destination.indices(), ofDestination(destination, covered), seqs -> {
            List<Long> gone =
                    seqs.stream().filter(seq -> !sweep.terms().wasSkipped(seq)).toList();
            if (!gone.isEmpty()) {
                Object chosen = Map.of("terms", onOrigin(OriginField.SEQ, gone));
                search(destination, bool("filter", List.of(covered, HashLookup.HAS_SEQ_VALUE, chosen)), pages);
            }
        });
        search(
                destination,
                Map.of("bool", Map.of("filter", covered, "must_not", HashLookup.HAS_SEQ_VALUE)),
                page -> pages.accept(page.stream()
                        .filter(copy -> !sweep.terms().wasSkipped(copy.seq()))
                        .toList()));
    }

    private void search(Destination destination, Object condition, Consumer<List<StoredDocument>> pages) {
        String indices = destination.indices();
        Object query = ofDestination(destination, condition);
        Object search =
                Map.of("query", query, "size", PAGE_SIZE, "sort", "_doc", "version", true, "_source", OriginField.NAME);
        DocumentPages.forEach(
                client,
                indices,
                Map.of(),
                search,
                page -> pages.accept(page.stream()
                        .map(hit -> parse(hit.index(), hit).seenFrom(destination))
                        .filter(Objects::nonNull)
                        .toList()));
    }

    static StoredDocument parse(String index, SearchHits.Hit hit) {
        JsonNode origin = hit.parseSource().path(OriginField.NAME);
        // Format 1, that of a document which is written whole, has no version field.
        if (origin.path("version").asLong(1) > SharedDocument.FORMAT) {
            throw new SearchException(
                    "A later release wrote the " + OriginField.NAME + " of document " + hit.id() + " in " + index
                            + ". Install that release again, or write to a new index.",
                    false);
        }
        DocumentAddress address = new DocumentAddress(index, hit.id(), hit.routing());
        List<StoredDocument> parts = origin.has(OriginField.PARTS)
                ? DocumentPart.allIn(origin, 0, List.of()).stream()
                        .filter(part -> part.fields() != null)
                        .map(part -> part.at(address))
                        .toList()
                : List.of();
        return new StoredDocument(
                address,
                hit.version(),
                origin.path(OriginField.SEQ).asLong(),
                origin.path(OriginField.TABLE).textValue(),
                origin.path(OriginField.ROW).textValue(),
                parts,
                false);
    }

    private static Object ofDestination(Destination destination, Object query) {
        List<Object> all = new ArrayList<>(List.of(query, ofTable(destination.table())));
        if (destination.via() != null) {
            all.add(Map.of("term", onOrigin(OriginField.VIA, destination.via())));
        }
        return bool("filter", all);
    }

    /** An index may have both kinds of document, since {@code write.method} can change. */
    private static Object anyOf(Destination destination, List<IndexSweep.Span> spans) {
        return bool(
                "should",
                spans.stream()
                        .flatMap(span -> Stream.of(query(span), markedQuery(destination.table(), span)))
                        .toList());
    }

    private static Object markedQuery(String table, IndexSweep.Span span) {
        return bool(
                "filter",
                List.of(
                        OriginField.marked(table, OriginField.PARTITION, span.firstPartition(), span.lastPartition()),
                        OriginField.marked(table, OriginField.SEQ, span.from(), span.below() - 1)));
    }

    private static Object query(IndexSweep.Span span) {
        Object partitions =
                range(OriginField.PARTITION, Map.of("gte", span.firstPartition(), "lte", span.lastPartition()));
        Object seqs = range(OriginField.SEQ, Map.of("gte", span.from(), "lt", span.below()));
        return bool("filter", List.of(partitions, seqs));
    }

    static Object ofTable(String table) {
        return Map.of("term", onOrigin(OriginField.TABLE, table));
    }

    static Object range(String name, Object bounds) {
        return Map.of("range", onOrigin(name, bounds));
    }

    static Object bool(String occurrence, List<?> queries) {
        return Map.of("bool", Map.of(occurrence, queries));
    }

    private static Object onOrigin(String name, Object condition) {
        return Map.of(OriginField.path(name), condition);
    }
}
