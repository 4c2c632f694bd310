package dev.millrace.cli.search;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.Json;
import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.IndexInspection;
import dev.millrace.sink.api.RequestedRebuild;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The search cluster that a sink writes to, reached with that sink's credentials. It is thread-safe. */
public final class IndexClient implements AutoCloseable {

    private final SearchClient client;
    private final IndexInspection sink;
    private final SearchRetrier retrier;

    public IndexClient(ConnectorSpec connector, SearchRetrier retrier) {
        this.retrier = retrier;
        client = new SearchClient(new SinkPreview(connector.resolved()).connection());
        sink = new IndexInspection(client);
    }

    /** Says why the cluster cannot be used, with the remedy, if it does not answer in seconds or refuses the login. */
    public static Optional<String> whyUnreachable(ConnectorSpec sink) {
        SearchConnection connection = new SinkPreview(sink.resolved()).connection();
        ParsedSettings problems = new ParsedSettings(new ConfigDef(), Map.of());
        try (SearchClient impatient = ConnectionCheck.impatientClient(connection)) {
            ConnectionCheck.passes(impatient, connection, problems);
        }
        return problems.faulty().stream()
                .flatMap(value -> value.errorMessages().stream())
                .findFirst();
    }

    /** Makes all writes so far visible to searches. Returns false if there is no such index. */
    public boolean refresh(String indices) {
        return retrier.retry(() -> client.refresh(indices));
    }

    /** Deletes these very versions, and spares whatever has replaced them. */
    public int remove(List<IndexInspection.Seen> copies) {
        return retrier.retry(() -> sink.remove(copies));
    }

    /** Passes on each document that exists, with its place in the list. Behind an alias, the first copy counts. */
    public void get(List<DocumentAddress> addresses, boolean onlyOrigin, ObjIntConsumer<IndexedDocument> found) {
        MultiGet get = retrier.retry(() -> sink.multiGet(addresses, onlyOrigin ? OriginField.NAME : null));
        int lastFound = -1;
        while (!get.isDone()) {
            for (Map.Entry<MultiGet.Key, SearchHits.Hit> hit :
                    retrier.retry(get::next).entrySet()) {
                if (hit.getKey().tag() != lastFound) {
                    lastFound = hit.getKey().tag();
                    found.accept(IndexedDocument.of(hit.getValue()), lastFound);
                }
            }
        }
    }

    /** Returns a missing node if there is no such index. */
    public JsonNode search(String indices, Object body) {
        return ask("POST", path(indices, "_search"), Map.of("allow_partial_search_results", "false"), body);
    }

    /** Computes one figure, such as {@code avg}, over the {@code _seq_no} of the matching documents. */
    public JsonNode aggregateSeqNo(String indices, String function, Object query) {
        Object aggregation = Map.of("it", Map.of(function, Map.of("field", OriginQueries.SEQ_NO)));
        return search(indices, Map.of("size", 0, "query", query, "aggs", aggregation))
                .at("/aggregations/it/value");
    }

    /** A missing or closed index has no documents. */
    public long count(String index, Object query) {
        return retrier.retry(() -> client.count(index, Map.of("ignore_unavailable", "true"), query));
    }

    /** The indices that a name, an alias or a pattern stands for, each with its aliases, mappings and flat settings. */
    public JsonNode describe(String name) {
        return ask("GET", path(name), Map.of("flat_settings", "true", "ignore_unavailable", "true"), null);
    }

    /** The names of the indices that match a pattern, hidden ones included. */
    public List<String> namesWithHidden(String pattern) {
        return ask("GET", path(pattern, "_settings", "index.uuid"), Map.of("expand_wildcards", "all"), null)
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The mappings of the indices that exist, or else the one that templates would give, if the user may see those. */
    public List<ObjectNode> mappings(String name) {
        JsonNode found = describe(name);
        Stream<JsonNode> indices = found.isEmpty()
                ? Stream.of(send("POST", "_index_template", "_simulate_index", name.replace('*', '0'))
                        .body()
                        .path("template"))
                : found.valueStream();
        return indices.map(index ->
                        index.path("mappings") instanceof ObjectNode mapping ? mapping : Json.MAPPER.createObjectNode())
                .toList();
    }

    /** Finds the documents that one row has in a destination where its values decide their addresses. */
    public List<DocumentAddress> findRow(Destination destination, String row) {
        Object query = OriginQueries.all(
                OriginQueries.ofTables(List.of(destination.table())),
                OriginQueries.originIn(OriginField.ROW, List.of(row)));
        refresh(destination.indices());
        return search(destination.indices(), Map.of("query", query, "_source", false))
                .at("/hits/hits")
                .valueStream()
                .map(hit -> new DocumentAddress(
                        hit.path("_index").asText(),
                        hit.path("_id").asText(),
                        hit.path("_routing").textValue()))
                .toList();
    }

    /** Counts a table's documents in a destination, or only those that were written at or after a seq. */
    public long countSince(Destination destination, long seq) {
        refresh(destination.indices());
        Object recent = destination.upserts()
                ? OriginField.marked(destination.table(), OriginField.SEQ, seq, Long.MAX_VALUE)
                : OriginQueries.range(OriginQueries.SEQ, "gte", seq);
        return count(
                destination.indices(), OriginQueries.all(OriginQueries.ofTables(List.of(destination.table())), recent));
    }

    /** Returns the answer to a request without a body, whatever its status. */
    public SearchReply send(String method, String... path) {
        return retrier.retry(() -> client.send(method, path(path), Map.of(), null));
    }

    /** The indices among these that wait for a rebuild or a pass, each with the number of documents that are left. */
    public Map<String, Long> rebuildBacklogs(List<Destination> destinations) {
        Map<String, Long> backlogs = new TreeMap<>();
        destinations.stream()
                .filter(place -> place.via() == null)
                .map(Destination::indices)
                .distinct()
                .forEach(name ->
                        retrier.retry(() -> rebuild(name).backlog()).ifPresent(left -> backlogs.put(name, left)));
        return backlogs;
    }

    public RequestedRebuild rebuild(String name) {
        return new RequestedRebuild(client, name);
    }

    public boolean hadOutageWithin(Duration time) {
        return retrier.failedWithin(time);
    }

    @Override
    public void close() {
        client.close();
    }

    /** Returns a missing node if there is no such index. */
    JsonNode ask(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        return retrier.retry(() -> {
            SearchReply reply = client.send(method, path, parameters, body);
            return reply.meansNoIndex() ? MissingNode.getInstance() : reply.require(method + " " + path);
        });
    }

    SearchClient client() {
        return client;
    }

    public SearchRetrier retrier() {
        return retrier;
    }
}
