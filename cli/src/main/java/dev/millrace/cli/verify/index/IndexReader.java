package dev.millrace.cli.verify.index;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.cli.pipeline.SearchRetrier;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.IndexInspection;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The search cluster, as far as a verification needs it. For any number of threads. */
public final class IndexReader implements AutoCloseable {

    private final SearchClient client;
    private final IndexInspection sink;
    private final SearchRetrier outages;

    public IndexReader(SearchConnection connection, SearchRetrier outages) {
        this.outages = outages;
        client = new SearchClient(connection);
        sink = new IndexInspection(client);
    }

    /** Makes all writes so far visible to searches. False if there is no such index. */
    public boolean refresh(String indices) {
        return outages.outlast(() -> client.refresh(indices));
    }

    /** Deletes these very versions, and spares whatever has replaced them. */
    public int remove(List<IndexInspection.Seen> copies) {
        return outages.outlast(() -> sink.remove(copies));
    }

    /** Hands over each document that exists, with its place in the list. Behind an alias it is the copy that counts. */
    public void get(List<DocumentAddress> addresses, boolean onlyOrigin, ObjIntConsumer<IndexedDocument> found) {
        MultiGet get = outages.outlast(() -> sink.multiGet(addresses, onlyOrigin ? OriginField.NAME : null));
        int lastFound = -1;
        while (!get.isDone()) {
            for (Map.Entry<MultiGet.Key, SearchHits.Hit> hit :
                    outages.outlast(get::next).entrySet()) {
                if (hit.getKey().tag() != lastFound) {
                    lastFound = hit.getKey().tag();
                    found.accept(IndexedDocument.of(hit.getValue()), lastFound);
                }
            }
        }
    }

    /** A missing node if there is no such index. */
    public JsonNode search(String indices, Object body) {
        return ask("POST", path(indices, "_search"), Map.of("allow_partial_search_results", "false"), body);
    }

    public boolean hadOutageWithin(Duration time) {
        return outages.anyWithin(time);
    }

    @Override
    public void close() {
        client.close();
    }

    /** A missing node if there is no such index. */
    JsonNode ask(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        return outages.outlast(() -> {
            SearchReply reply = client.send(method, path, parameters, body);
            return reply.meansNoIndex() ? MissingNode.getInstance() : reply.require(method + " " + path);
        });
    }

    SearchClient client() {
        return client;
    }

    SearchRetrier retrier() {
        return outages;
    }
}
