package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.flow.DocumentAddress;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.OriginField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Finds the documents that an index holds. A partial answer is never taken for a whole one. */
record DocumentFinder(SinkRequests requests) {
    private static final int PAGE = 2000;

    Map<DocumentAddress, StoredDocument> get(List<DocumentAddress> addresses) {
        Map<DocumentAddress, StoredDocument> found = new HashMap<>();
        for (int first = 0; first < addresses.size(); first += PAGE) {
            get(addresses.subList(first, Math.min(first + PAGE, addresses.size())), found);
        }
        return found;
    }

    private void get(List<DocumentAddress> addresses, Map<DocumentAddress, StoredDocument> found) {
        SearchReply reply = requests.send(
                "POST",
                "/_mget",
                Map.of("_source_includes", OriginField.NAME),
                Map.of("docs", addresses.stream().map(DocumentFinder::reference).toList()));
        JsonNode documents =
                SinkRequests.expect(reply, "docs", "read documents").get("docs");
        for (int i = 0; i < addresses.size(); i++) {
            JsonNode document = documents.path(i);
            if (document.path("found").asBoolean()) {
                found.put(addresses.get(i), copy(addresses.get(i).index(), document));
            } else if (!document.has("found")
                    && !SearchReply.meansNoDocument(document.at("/error/type").asText())) {
                throw BulkItemClassifier.ofLookup(document.path("error"));
            }
        }
    }

    /** False if there is no such index. */
    boolean refresh(String indices) {
        SearchReply reply = requests.send("POST", path(indices, "_refresh"), Map.of(), null);
        if (reply.meansNoIndex()) {
            return false;
        }
        requireWhole(SinkRequests.expect(reply, "_shards", "refresh " + indices), indices);
        return true;
    }

    List<StoredDocument> find(Destination destination, Collection<String> rows) {
        List<StoredDocument> found = new ArrayList<>();
        search(destination.indices(), ours(destination, Map.of("terms", part(OriginField.ROW, rows))), found::addAll);
        return found;
    }

    long count(Destination destination, List<IndexSweep.Span> spans) {
        String indices = destination.indices();
        SearchReply reply = requests.send(
                "POST", path(indices, "_count"), Map.of(), Map.of("query", ours(destination, anyOf(spans))));
        if (reply.meansNoIndex()) {
            return 0;
        }
        return requireWhole(SinkRequests.expect(reply, "count", "count the documents of " + indices), indices)
                .path("count")
                .asLong();
    }

    void scan(IndexSweep purge, Consumer<List<StoredDocument>> pages) {
        Destination destination = purge.destination();
        if (refresh(destination.indices())) {

            search(destination.indices(), ours(destination, anyOf(purge.spans())), pages);
        }
    }

    private void search(String indices, Object query, Consumer<List<StoredDocument>> pages) {
        requests.scroll(
                indices,
                Map.of("query", query, "size", PAGE, "sort", "_doc", "version", true, "_source", OriginField.NAME),
                page -> pages.accept(page.all().stream()
                        .map(hit -> copy(hit.index(), hit.toTree()))
                        .toList()));
    }

    private static JsonNode requireWhole(JsonNode body, String indices) {
        if (body.at("/_shards/failed").asInt() > 0 || body.path("timed_out").asBoolean()) {
            throw new RequestFailedException(Verdict.RETRY, "Some shards of " + indices + " did not answer.");
        }
        return body;
    }

    private static Map<String, String> reference(DocumentAddress address) {
        return address.routing() == null
                ? Map.of("_index", address.index(), "_id", address.id())
                : Map.of("_index", address.index(), "_id", address.id(), "routing", address.routing());
    }

    private static StoredDocument copy(String index, JsonNode hit) {
        JsonNode origin = hit.path("_source").path(OriginField.NAME);
        if (OriginField.isOfLaterFormat(origin)) {
            throw new RequestFailedException(
                    Verdict.STOP,
                    "A later release wrote the " + OriginField.NAME + " of document "
                            + hit.path("_id").asText() + " in " + index
                            + ". Install that release again, or write to a new index.");
        }
        return new StoredDocument(
                new DocumentAddress(
                        index, hit.path("_id").asText(), hit.path("_routing").textValue()),
                hit.path("_version").asLong(),
                origin.path(OriginField.SEQ).asLong(),
                origin.path(OriginField.TABLE).textValue(),
                origin.path(OriginField.ROW).textValue());
    }

    private static Object ours(Destination destination, Object query) {
        List<Object> all =
                new ArrayList<>(List.of(query, Map.of("term", part(OriginField.TABLE, destination.table()))));
        if (destination.via() != null) {
            all.add(Map.of("term", part(OriginField.VIA, destination.via())));
        }
        return bool("filter", all);
    }

    private static Object anyOf(List<IndexSweep.Span> spans) {
        return bool("should", spans.stream().map(DocumentFinder::query).toList());
    }

    private static Object query(IndexSweep.Span span) {
        Map<String, Integer> partitions = Map.of("gte", span.firstPartition(), "lte", span.lastPartition());
        return bool(
                "filter",
                List.of(
                        Map.of("range", part(OriginField.PARTITION, partitions)),
                        Map.of("range", part(OriginField.SEQ, Map.of("gte", span.from(), "lt", span.below())))));
    }

    private static Object bool(String occurrence, List<?> queries) {
        return Map.of("bool", Map.of(occurrence, queries));
    }

    private static Object part(String name, Object condition) {
        return Map.of(OriginField.path(name), condition);
    }
}
