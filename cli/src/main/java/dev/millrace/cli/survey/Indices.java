package dev.millrace.cli.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.SinkPreview;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The search cluster that a sink writes to, with that sink's credentials. */
public final class Indices implements AutoCloseable {
    private final String sink;
    private final SearchClient client;

    public Indices(Definition sink) {
        this.sink = sink.name();
        client = new SearchClient(new SinkPreview(sink.resolved()).connection());
    }

    /** The answer, whatever its status. */
    public Reply send(String method, Map<String, String> parameters, @Nullable Object body, String... path) {
        try {
            return client.send(method, SearchClient.path(path), parameters, body);
        } catch (IOException e) {
            throw new Failure("Cannot reach the search cluster of " + sink + ": " + Failure.describe(e), e);
        }
    }

    /** The answer, unless it is a refusal. */
    public JsonNode call(String method, @Nullable Object body, String... path) {
        return require(send(method, Map.of(), body, path), method + " /" + String.join("/", path));
    }

    /** The indices that a name, an alias or a pattern stands for, each with its aliases, mappings and flat settings. */
    public JsonNode describe(String name) {
        Map<String, String> parameters = Map.of("flat_settings", "true", "ignore_unavailable", "true");
        return require(send("GET", parameters, null, name), "GET /" + name);
    }

    /** A missing index has no documents. */
    public long count(String index, Object query) {
        Reply reply = send("POST", Map.of("ignore_unavailable", "true"), Map.of("query", query), index, "_count");
        return require(reply, "to count " + index).path("count").asLong();
    }

    private static JsonNode require(Reply reply, String request) {
        if (!reply.ok()) {
            throw new Failure("The search cluster refused " + request + ": "
                    + reply.error().path("reason").asText(reply.toString()));
        }
        return reply.body();
    }

    @Override
    public void close() {
        client.close();
    }
}
