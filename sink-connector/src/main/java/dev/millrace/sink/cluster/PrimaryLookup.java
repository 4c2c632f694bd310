package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteFence;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Asks primary shards whether documents exist. Any replica may answer a get, and Elasticsearch has no preference for the
 * primary. An update always runs there, and an empty one writes nothing.
 */
record PrimaryLookup(SearchClient client) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Returns the keys of the addresses that have a document. */
    Set<Integer> existing(Map<Integer, DocumentAddress> addresses) {
        Set<Integer> existing = new HashSet<>();
        if (addresses.isEmpty()) {
            return existing;
        }
        byte[] body = addresses.values().stream()
                .map(PrimaryLookup::emptyUpdate)
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        SearchReply reply =
                client.bulk(body, body.length, System.nanoTime() + TIMEOUT.toNanos(), WriteFence.LONGEST_SHARD_WAIT);
        JsonNode items = reply.require("look up documents", "items");
        int place = 0;
        for (Map.Entry<Integer, DocumentAddress> asked : addresses.entrySet()) {
            JsonNode item = items.path(place++).path("update");
            // As for a delete, a 404 is no failure.
            BulkAction delete = new BulkAction(asked.getValue(), ExternalVersion.NONE, null, null, null);
            RequestFailedException.throwUnlessSettled(List.of(BulkItemClassifier.ofItem(delete, item)));
            if (item.path("status").asInt() != 404) {
                existing.add(asked.getKey());
            }
        }
        return existing;
    }

    private static String emptyUpdate(DocumentAddress address) {
        Map<String, String> target = address.routing() == null
                ? Map.of("_index", address.index(), "_id", address.id())
                : Map.of("_index", address.index(), "_id", address.id(), "routing", address.routing());
        return Json.MAPPER.valueToTree(Map.of("update", target)) + "\n{\"doc\":{}}\n";
    }
}
