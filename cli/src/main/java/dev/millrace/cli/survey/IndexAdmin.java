package dev.millrace.cli.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.SearchRetrier;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.SinkPreview;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The search cluster that a sink writes to, with that sink's credentials. */
public final class IndexAdmin implements AutoCloseable {

    private final SearchClient client;
    private final SearchRetrier outages;

    public IndexAdmin(ConnectorSpec sink) {
        this(sink, SearchRetrier.notAwaited());
    }

    public IndexAdmin(ConnectorSpec sink, SearchRetrier outages) {

        this.outages = outages;
        client = new SearchClient(new SinkPreview(sink.resolved()).connection());
    }

    /** The answer, whatever its status. */
    public SearchReply send(String method, Map<String, String> parameters, @Nullable Object body, String... path) {
        return outages.outlast(() -> client.send(method, SearchClient.path(path), parameters, body));
    }

    /** The answer, unless it is a refusal. It is not repeated, since a change may have been made without an answer. */
    public JsonNode call(String method, @Nullable Object body, String... path) {
        return SearchRetrier.notAwaited()
                .outlast(() -> client.send(method, SearchClient.path(path), Map.of(), body)
                        .require(method + " /" + String.join("/", path)));
    }

    /** The indices that a name, an alias or a pattern stands for, each with its aliases, mappings and flat settings. */
    public JsonNode describe(String name) {
        Map<String, String> parameters = Map.of("flat_settings", "true", "ignore_unavailable", "true");
        return outages.outlast(() ->
                client.send("GET", SearchClient.path(name), parameters, null).require("describe " + name));
    }

    public void refresh(String index) {
        outages.outlast(() -> client.refresh(index));
    }

    /** A missing or closed index has no documents. */
    public long count(String index, Object query) {
        return outages.outlast(() -> client.count(index, Map.of("ignore_unavailable", "true"), query));
    }

    @Override
    public void close() {
        client.close();
    }
}
