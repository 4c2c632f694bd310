package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.SettingException;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.source.emit.UnavailableException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The client, with its failures turned into the two exceptions that the polling engine knows: wait, or stop. */
record SourceCluster(SearchClient client) implements AutoCloseable {
    static final String GRANT_REMEDY = "Grant read, view_index_metadata, monitor and maintenance on the index. With "
            + DocumentSelection.TRACKING_FIELD + ", the first two suffice.";
    private static final String KEEP_SCROLL = "2m";

    /** Returns the body of a success. {@code action} follows "when asked to" in an error. */
    JsonNode ask(String action, String method, String path, Map<String, String> parameters, @Nullable Object body) {
        SearchReply reply = send(method, path, parameters, body);
        return translating(DocumentSelection.INDICES, () -> reply.require(action));
    }

    SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        return translating(DocumentSelection.INDICES, () -> client.send(method, path, parameters, body));
    }

    /** The result is empty if the reply is longer than {@code maxBytes}. */
    Optional<FoundDocuments> search(String index, int shard, Object body, int maxBytes) {
        return translating(
                        DocumentSelection.QUERY,
                        () -> client.fetch(
                                "search " + index, path(index, "_search"), onShard(shard), body, maxBytes, byte[]::new))
                .map(reply -> FoundDocuments.in(reply, index, SearchHits::of));
    }

    CheckedScroll scroll(String index, int shard, Object body) {
        return new CheckedScroll(client, index, onShard(shard), body, KEEP_SCROLL);
    }

    private static Map<String, String> onShard(int shard) {
        return Map.of("preference", "_shards:" + shard, "allow_partial_search_results", "false");
    }

    /** Runs a request. If the cluster finds the request itself at fault, validation blames {@code setting}. */
    static <T> T translating(String setting, Supplier<T> request) {
        try {
            return request.get();
        } catch (SearchException e) {
            throw translate(e, setting);
        }
    }

    static RuntimeException translate(SearchException failure, String setting) {
        String message = failure.explain(GRANT_REMEDY);
        if (failure.isRetriable()) {
            return new UnavailableException(message);
        } else if (failure.lacksPrivilege()) {
            return new SettingException(DocumentSelection.INDICES, message, failure);
        }
        return new SettingException(failure.isLoginFailure() ? SearchConnection.URL : setting, message);
    }

    @Override
    public void close() {
        client.close();
    }
}
