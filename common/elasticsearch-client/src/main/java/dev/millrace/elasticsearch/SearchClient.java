package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one client for Elasticsearch and OpenSearch. Its methods block, are thread-safe, and throw a
 * {@link SearchException} when they fail. {@link CheckedScroll} and {@link MultiGet} read many documents through it.
 * Every read gets the {@link ReadOptions} that the server takes.
 */
public final class SearchClient implements AutoCloseable {
    /** A little over the largest request that a server takes by default. */
    public static final int MAX_DOCUMENT_BYTES = 101 << 20;

    private static final String LEAN_BULK_REPLY = "error,items.*.status,items.*.error,items.*._id,items.*._index";

    final SearchTransport transport;
    private final ReadOptions options = new ReadOptions();

    public SearchClient(SearchConnection connection) {
        transport = new SearchTransport(connection);
    }

    /** Joins the segments into a path, and escapes each so that it stays one segment. */
    public static String path(String... segments) {
        StringBuilder path = new StringBuilder();
        for (String segment : segments) {
            if (segment.isEmpty()) {
                // A server takes a path without its index for all indices.
                throw new SearchException("A request lacks a name, and was not sent.", 400, MissingNode.getInstance());
            }
            path.append('/').append(URLEncoder.encode(segment, UTF_8).replace("+", "%20"));
        }
        return path.toString();
    }

    /** Returns the reply, whatever its status. {@code body} is anything that Jackson can write. */
    public SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            ReadOptions.Request request = options.addTo(path, parameters, body, false);
            SearchReply reply = transport.send(method, path, request.parameters(), request.body());
            return options.dropRefused(request, reply) ? send(method, path, parameters, body) : reply;
        } catch (IOException e) {
            throw SearchException.noAnswer(e);
        }
    }

    /**
     * Posts the first {@code length} bytes of {@code lines} as a bulk, and drops the connection at the deadline, which is
     * a value of {@link System#nanoTime}. The server waits {@code shardWait} for a missing primary shard.
     */
    public SearchReply bulk(byte[] lines, int length, long deadlineNanos, Duration shardWait) {
        Map<String, String> parameters = Map.of("filter_path", LEAN_BULK_REPLY, "timeout", shardWait.toMillis() + "ms");
        try {
            return transport.bulk(parameters, lines, length, deadlineNanos);
        } catch (SearchTransport.DeadlineExceededException e) {
            throw new SearchException("A bulk had no answer within the time that " + GcDeletes.SETTING + " allows. If"
                    + " the cluster is only slow, raise that setting of the index, or lower batch.size.");
        } catch (IOException e) {
            throw SearchException.noAnswer(e);
        }
    }

    /**
     * Posts a request whose reply may be large, and reads the reply into an array from {@code allocator}. A missing index
     * gives a reply without hits. The result is empty if the reply is longer than {@code maxBytes}.
     */
    public Optional<RawSearchReply> fetch(
            String action,
            String path,
            Map<String, String> parameters,
            Object body,
            int maxBytes,
            IntFunction<byte[]> allocator) {
        try {
            ReadOptions.Request request = options.addTo(path, parameters, body, true);
            Optional<RawSearchReply> reply =
                    transport.fetch(path, request.parameters(), request.body(), maxBytes, allocator);
            if (reply.isEmpty() || reply.get().ok()) {
                return reply;
            }
            SearchReply refusal = reply.get().parsed();
            if (options.dropRefused(request, refusal)) {
                return fetch(action, path, parameters, body, maxBytes, allocator);
            }
            // A wildcard fails in this way if one of its indices has just been deleted. The others may have hits.
            if (refusal.meansNoIndex() && !path.contains("*")) {
                return Optional.of(RawSearchReply.withoutHits());
            }
            throw refusal.failure(action);
        } catch (IOException e) {
            throw SearchException.noAnswer(e);
        }
    }

    /** Makes all acknowledged writes searchable. Returns false if there is no such index. */
    public boolean refresh(String indices) {
        SearchReply reply = send("POST", path(indices, "_refresh"), Map.of(), null);
        // The total of a refresh includes unassigned replicas, so only a failure shows that it is incomplete.
        if (!reply.meansNoIndex()
                && reply.require("refresh " + indices, "_shards").path("failed").asInt() > 0) {
            throw new SearchException("Some shards of " + indices + " did not refresh.");
        }
        return !reply.meansNoIndex();
    }

    /** Counts the documents that match the query. A missing index has none. */
    public long count(String indices, Map<String, String> parameters, Object query) {
        SearchReply reply = send("POST", path(indices, "_count"), parameters, Map.of("query", query));
        if (reply.meansNoIndex()) {
            return 0;
        }
        long count = reply.require("count the documents of " + indices, "count").asLong();
        SearchHits.requireAllShards(reply.body().path("_shards"));
        return count;
    }

    @Override
    public void close() {
        transport.close();
    }
}
