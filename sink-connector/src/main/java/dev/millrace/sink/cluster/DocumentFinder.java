package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.rebuild.DocumentPages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Searches for the documents that the sink has written, by their {@code _origin}. */
record DocumentFinder(SearchClient client) {
    private static final int PAGE_SIZE = 2000;

    List<StoredDocument> find(Destination destination, Collection<String> rows) {
        List<StoredDocument> found = new ArrayList<>();
        search(destination, Map.of("terms", onOrigin(OriginField.ROW, rows)), found::addAll);
        return found;
    }

    long count(Destination destination, List<IndexSweep.Span> spans) {
        return client.count(destination.indices(), Map.of(), ofDestination(destination, anyOf(spans)));
    }

    /** Hands over all documents that the sweep covers. Returns false if there is no such index. */
    boolean scan(IndexSweep sweep, Consumer<List<StoredDocument>> pages) {
        boolean exists = client.refresh(sweep.destination().indices());
        if (exists) {
            search(sweep.destination(), anyOf(sweep.spans()), pages);
        }
        return exists;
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
                page -> pages.accept(
                        page.stream().map(hit -> parse(hit.index(), hit)).toList()));
    }

    static StoredDocument parse(String index, SearchHits.Hit hit) {
        JsonNode origin = hit.parseSource().path(OriginField.NAME);
        // This release writes format 1, which has no version field.
        if (origin.path("version").asLong(1) > 1) {
            throw new SearchException(
                    "A later release wrote the " + OriginField.NAME + " of document " + hit.id() + " in " + index
                            + ". Install that release again, or write to a new index.",
                    false);
        }
        return new StoredDocument(
                new DocumentAddress(index, hit.id(), hit.routing()),
                hit.version(),
                origin.path(OriginField.SEQ).asLong(),
                origin.path(OriginField.TABLE).textValue(),
                origin.path(OriginField.ROW).textValue());
    }

    private static Object ofDestination(Destination destination, Object query) {
        List<Object> all = new ArrayList<>(List.of(query, ofTable(destination.table())));
        if (destination.via() != null) {
            all.add(Map.of("term", onOrigin(OriginField.VIA, destination.via())));
        }
        return bool("filter", all);
    }

    private static Object anyOf(List<IndexSweep.Span> spans) {
        return bool("should", spans.stream().map(DocumentFinder::query).toList());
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
