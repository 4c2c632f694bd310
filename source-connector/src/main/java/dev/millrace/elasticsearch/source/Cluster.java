package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.Connection;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.Tls;
import dev.millrace.source.poll.engine.UnavailableException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The client, with every failure sorted into retry or stop. */
record Cluster(SearchClient client) implements AutoCloseable {
    static final String GRANT_REMEDY = "Grant read, view_index_metadata, monitor and maintenance on the index. With "
            + Selection.TRACKING_FIELD + ", the first two suffice.";

    private static final String KEEP_SCROLL = "2m";

    /** The body of a success. {@code doing} follows "when asked to" in an error. */
    JsonNode ask(String doing, String method, String path, Map<String, String> parameters, @Nullable Object body) {
        Reply reply = send(method, path, parameters, body);
        if (!reply.ok() || !reply.body().isObject()) {
            throw failure(doing, reply, Selection.INDICES);
        }
        return reply.body();
    }

    Reply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw silence(e);
        }
    }

    /** Empty if the reply is longer than {@code maxBytes}. */
    Optional<Found> search(String index, int shard, Object body, int maxBytes) {
        return fetch("search " + index, path(index, "_search"), onShard(shard), body, maxBytes, byte[]::new)
                .map(reply -> Found.in(reply, index));
    }

    CheckedScroll scroll(String index, int shard, Object body) {
        return new CheckedScroll(client, index, onShard(shard), body, KEEP_SCROLL);
    }

    private static Map<String, String> onShard(int shard) {
        return Map.of("preference", "_shards:" + shard, "allow_partial_search_results", "false");
    }

    Optional<RawReply> fetch(
            String doing,
            String path,
            Map<String, String> parameters,
            Object body,
            int maxBytes,
            IntFunction<byte[]> room) {
        try {
            Optional<RawReply> reply = client.fetch(path, parameters, body, maxBytes, room);
            if (reply.isPresent() && !reply.get().ok()) {
                throw failure(doing, reply.get().parsed(), Selection.QUERY);
            }
            return reply;
        } catch (IOException e) {
            throw silence(e);
        }
    }

    static RuntimeException failure(String doing, Reply reply, String setting) {
        JsonNode cause = reply.error().path("root_cause").path(0);
        String reason =
                (cause.has("reason") ? cause : reply.error()).path("reason").asText();
        String said =
                "The cluster answered " + reply + " when asked to " + doing + (reason.isEmpty() ? "." : ": " + reason);
        if (Reply.mayPass(reply.status(), reply.error())) {
            return new UnavailableException(said);
        }
        return switch (reply.status()) {
            case 401 -> new RefusedException(Connection.URL, said + " Give the connector valid credentials.");
            case 403 -> new RefusedException(Selection.INDICES, said + " " + GRANT_REMEDY, true);
            default -> new RefusedException(setting, said);
        };
    }

    private static RuntimeException silence(IOException failure) {
        return Tls.isDistrust(failure)
                ? new RefusedException(Connection.URL, ConnectionCheck.distrust(failure))
                : new UnavailableException("The cluster does not answer (" + failure + ").");
    }

    @Override
    public void close() {
        client.close();
    }
}
