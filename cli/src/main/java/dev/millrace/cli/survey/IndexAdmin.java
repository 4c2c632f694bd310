package dev.millrace.cli.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.SearchRetrier;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.SinkPreview;
import dev.millrace.sink.cluster.IndexInspection;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The search cluster that a sink writes to, with that sink's credentials. */
public final class IndexAdmin implements AutoCloseable {
    private final String sink;
    private final SearchClient client;
    private final SearchRetrier outages;

    public IndexAdmin(ConnectorSpec sink) {
        this(sink, SearchRetrier.notAwaited());
    }

    public IndexAdmin(ConnectorSpec sink, SearchRetrier outages) {
        this.sink = sink.name();
        this.outages = outages;
        client = new SearchClient(new SinkPreview(sink.resolved()).connection());
    }

    /** The answer, whatever its status. */
    public SearchReply send(String method, Map<String, String> parameters, @Nullable Object body, String... path) {
        return outages.outlast(() -> sendOnce(method, parameters, body, path));
    }

    /** The answer, unless it is a refusal. It is not repeated, since a change may have been made without an answer. */
    public JsonNode call(String method, @Nullable Object body, String... path) {
        return SearchRetrier.notAwaited()
                .outlast(() -> require(sendOnce(method, Map.of(), body, path), method + " /" + String.join("/", path)));
    }

    /** The indices that a name, an alias or a pattern stands for, each with its aliases, mappings and flat settings. */
    public JsonNode describe(String name) {
        Map<String, String> parameters = Map.of("flat_settings", "true", "ignore_unavailable", "true");
        return outages.outlast(() -> require(sendOnce("GET", parameters, null, name), "GET /" + name));
    }

    public void refresh(String index) {
        outages.outlast(() -> new IndexInspection(client).refresh(index));
    }

    /** A missing index has no documents. The server counts without the shards that are away, and calls it a success. */
    public long count(String index, Object query) {
        return outages.outlast(() -> {
            SearchReply reply =
                    sendOnce("POST", Map.of("ignore_unavailable", "true"), Map.of("query", query), index, "_count");
            JsonNode body = require(reply, "to count " + index);
            if (body.at("/_shards/successful").asInt()
                    < body.at("/_shards/total").asInt()) {
                throw SearchRetrier.partialAnswer();
            }
            return body.path("count").asLong();
        });
    }

    private SearchReply sendOnce(String method, Map<String, String> parameters, @Nullable Object body, String... path) {
        try {
            return client.send(method, SearchClient.path(path), parameters, body);
        } catch (IOException e) {
            throw SearchRetrier.passing(
                    "Cannot reach the search cluster of " + sink + ": " + CommandException.describe(e));
        }
    }

    private static JsonNode require(SearchReply reply, String request) {
        if (!reply.ok()) {
            throw SearchRetrier.refusal(
                    reply,
                    "The search cluster refused " + request + ": "
                            + reply.error().path("reason").asText(reply.toString()));
        }
        return reply.body();
    }

    @Override
    public void close() {
        client.close();
    }
}
