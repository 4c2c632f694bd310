package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads documents by id, refreshed or not, in pages whose replies are bounded in size. After an exception, {@link #next}
 * may be called again and asks for the same documents.
 */
public final class MultiGet {
    private static final int MAX_PAGE_BYTES = 12 << 20;
    private static final Set<String> MEANS_NO_DOCUMENT = Set.of(SearchReply.NO_INDEX, "routing_missing_exception");

    private final SearchClient client;
    private final Map<String, String> parameters;
    private List<Key> remaining;
    private int pageSize = 2000;

    /** A document to read. The caller chooses {@code tag}, to match the result with its own list. */
    public record Key(
            int tag, String index, String id, @Nullable String routing) {
        private Map<String, String> toJson() {
            return routing == null
                    ? Map.of("_index", index, "_id", id)
                    : Map.of("_index", index, "_id", id, "routing", routing);
        }
    }

    /** Reads only {@code field} of each document's source, or all of the source if {@code field} is null. */
    public MultiGet(SearchClient client, List<Key> keys, @Nullable String field) {
        this.client = client;
        remaining = keys;
        parameters = field == null ? Map.of() : Map.of("_source_includes", field);
    }

    public boolean isDone() {
        return remaining.isEmpty();
    }

    /** Returns the next page's documents that exist, in the order of their keys. */
    public Map<Key, SearchHits.Hit> next() {
        List<Key> keys = remaining.subList(0, Math.min(pageSize, remaining.size()));
        Object body = Map.of("docs", keys.stream().map(Key::toJson).toList());
        int maxBytes = keys.size() == 1 ? SearchClient.MAX_DOCUMENT_BYTES : MAX_PAGE_BYTES;
        Optional<RawSearchReply> reply =
                client.fetch("read documents", "/_mget", parameters, body, maxBytes, byte[]::new);
        if (reply.isPresent()) {
            Map<Key, SearchHits.Hit> found =
                    existing(keys, SearchHits.of(reply.get()).all());
            remaining = remaining.subList(keys.size(), remaining.size());
            return found;
        } else if (keys.size() == 1) {
            throw new SearchException("A document is over 100 MB, which is too large to read.", false);
        }
        pageSize = Math.max(1, keys.size() / 4);
        return Map.of();
    }

    static Map<Key, SearchHits.Hit> existing(List<Key> keys, List<SearchHits.Hit> hits) {
        if (hits.size() != keys.size()) {
            throw new SearchException("The reply to a multi-get lacks some of the documents.");
        }
        Map<Key, SearchHits.Hit> found = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            JsonNode error = hits.get(i).error();
            if (hits.get(i).version() >= 0) {
                found.put(key, hits.get(i));
            } else if (error != null
                    && !MEANS_NO_DOCUMENT.contains(error.path("type").asText())) {
                String why = "(" + error.path("type").asText() + "): "
                        + error.path("reason").asText();
                String message = "Cannot read documents of " + key.index() + " " + why + ".";
                throw new SearchException(message, RetryRules.statusOfMultiGetError(error), error);
            }
        }
        return found;
    }
}
