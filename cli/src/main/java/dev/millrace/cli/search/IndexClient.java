package dev.millrace.cli.search;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.IndexInspection;
import dev.millrace.sink.api.RequestedRebuild;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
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

    /** Returns the answer to a request without a body, whatever its status. */
    public SearchReply send(String method, String... path) {
        return retrier.retry(() -> client.send(method, path(path), Map.of(), null));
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
