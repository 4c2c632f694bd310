package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.elasticsearch.SearchClient;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The client, with its failures turned into setbacks. */
record Requests(SearchClient client) {
    private static final Map<String, String> LEAN_REPLY =
            Map.of("filter_path", "error,items.*.status,items.*.error,items.*._id,items.*._index");

    Reply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw Triage.ofSilence(e);
        }
    }

    Reply bulk(Bulk bulk) {
        try {
            return client.bulk(LEAN_REPLY, bulk.bytes(), bulk.size());
        } catch (IOException e) {
            throw Triage.ofSilence(e);
        }
    }

    /** The body of a reply that must be a success and must have this field. */
    static JsonNode expect(Reply reply, String field, String doing) {
        if (!reply.ok() || !reply.body().has(field)) {
            throw Triage.ofRequest(doing, reply);
        }
        return reply.body();
    }
}
