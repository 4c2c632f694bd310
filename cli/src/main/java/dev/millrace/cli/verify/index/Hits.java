package dev.millrace.cli.verify.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.Failure;
import dev.millrace.core.Json;
import dev.millrace.core.JsonCursor;
import dev.millrace.sink.flow.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reply to a search or a multi-get. A partial answer is never taken for a whole one. */
final class Hits {
    private static final byte[] NO_SOURCE = {'{', '}'};
    private static final Set<String> NO_DOCUMENT = Set.of("index_not_found_exception", "routing_missing_exception");

    private final JsonCursor in;
    private final List<@Nullable Hit> hits = new ArrayList<>();
    private String scrollId = "";
    private long total;
    private boolean listed;

    Hits(byte[] reply) throws IOException {
        in = new JsonCursor(reply);
        readObject();
        in.require(listed);
    }

    /** With a null for each document that a multi-get did not find. */
    List<@Nullable Hit> all() {
        return hits;
    }

    /** How many hits all pages of a scroll have together. */
    long total() {
        return total;
    }

    String scrollId() {
        return scrollId;
    }

    private void readObject() throws IOException {
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case "_scroll_id" -> scrollId = in.string();
                case "total" -> total = tree().path("value").asLong();
                case "timed_out" -> requireWhole(!tree().asBoolean());
                case "_shards" -> {
                    JsonNode shards = tree();
                    requireWhole(shards.path("successful").asInt()
                            >= shards.path("total").asInt());
                }
                case "hits", "docs" -> readList();
                default -> in.skip();
            }
        }
    }

    private void readList() throws IOException {
        if (in.peek() == '{') {
            readObject();
            return;
        }
        for (boolean more = in.enter('[', ']'); more; more = in.another(']')) {
            hits.add(readHit());
        }
        listed = true;
    }

    private @Nullable Hit readHit() throws IOException {
        String index = "";
        String id = "";
        String routing = null;
        long version = -1;
        byte[] source = NO_SOURCE;
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case "_index" -> index = in.string();
                case "_id" -> id = in.string();
                case "_routing" -> routing = in.string();
                case "_version" -> version = Long.parseLong(new String(in.cut(), UTF_8));
                case "_source" -> source = in.cut();
                case "error" -> requireNoDocument(index, tree());
                default -> in.skip();
            }
        }
        return version < 0 ? null : new Hit(new Address(index, id, routing), version, source);
    }

    private JsonNode tree() throws IOException {
        return in.decode(Json.MAPPER::readTree);
    }

    private static void requireNoDocument(String index, JsonNode error) {
        String type = error.path("type").asText();
        if (!NO_DOCUMENT.contains(type)) {
            throw new Failure("Cannot read documents of " + index + ": " + type + ".");
        }
    }

    private static void requireWhole(boolean whole) {
        if (!whole) {
            throw new Failure("Some shards did not answer. Try again when the cluster has all its primaries.");
        }
    }
}
