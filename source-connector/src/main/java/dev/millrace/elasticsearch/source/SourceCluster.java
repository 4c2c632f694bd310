package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.elasticsearch.SearchTls;
import dev.millrace.source.emit.UnavailableException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The client, with every failure sorted into retry or stop. */
record SourceCluster(SearchClient client) implements AutoCloseable {
    static final String GRANT_REMEDY = "Grant read, view_index_metadata, monitor and maintenance on the index. With "
            + DocumentSelection.TRACKING_FIELD + ", the first two suffice.";

    private static final String KEEP_SCROLL = "2m";

    /** The body of a success. {@code doing} follows "when asked to" in an error. */
    JsonNode ask(String doing, String method, String path, Map<String, String> parameters, @Nullable Object body) {
        SearchReply reply = send(method, path, parameters, body);
        if (!reply.ok() || !reply.body().isObject()) {
            throw failure(doing, reply, DocumentSelection.INDICES);
        }
        return reply.body();
    }

    SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw silence(e);
        }
    }

    /** Empty if the reply is longer than {@code maxBytes}. */
    Optional<FoundDocuments> search(String index, int shard, Object body, int maxBytes) {
        return fetch("search " + index, path(index, "_search"), onShard(shard), body, maxBytes, byte[]::new)
                .map(reply -> FoundDocuments.in(reply, index));
    }

    CheckedScroll scroll(String index, int shard, Object body) {
        return new CheckedScroll(client, index, onShard(shard), body, KEEP_SCROLL);
    }

    private static Map<String, String> onShard(int shard) {
        return Map.of("preference", "_shards:" + shard, "allow_partial_search_results", "false");
    }

    Optional<RawSearchReply> fetch(
            String doing,
            String path,
            Map<String, String> parameters,
            Object body,
            int maxBytes,
            IntFunction<byte[]> room) {
        try {
            Optional<RawSearchReply> reply = client.fetch(path, parameters, body, maxBytes, room);
            if (reply.isPresent() && !reply.get().ok()) {
                throw failure(doing, reply.get().parsed(), DocumentSelection.QUERY);
            }
            return reply;
        } catch (IOException e) {
            throw silence(e);
        }
    }

    static RuntimeException failure(String doing, SearchReply reply, String setting) {
        JsonNode cause = reply.error().path("root_cause").path(0);
        String reason =
                (cause.has("reason") ? cause : reply.error()).path("reason").asText();
        String said =
                "The cluster answered " + reply + " when asked to " + doing + (reason.isEmpty() ? "." : ": " + reason);
        if (SearchReply.mayPass(reply.status(), reply.error())) {
            return new UnavailableException(said);
        }
        return switch (reply.status()) {
            case 401 ->
                new SearchRefusedException(SearchConnection.URL, said + " Give the connector valid credentials.");
            case 403 -> new SearchRefusedException(DocumentSelection.INDICES, said + " " + GRANT_REMEDY, true);
            default -> new SearchRefusedException(setting, said);
        };
    }

    private static RuntimeException silence(IOException failure) {
        return SearchTls.isDistrust(failure)
                ? new SearchRefusedException(SearchConnection.URL, ConnectionCheck.distrust(failure))
                : new UnavailableException("The cluster does not answer (" + failure + ").");
    }

    @Override
    public void close() {
        client.close();
    }
}
