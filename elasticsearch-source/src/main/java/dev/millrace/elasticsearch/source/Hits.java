package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCursor;
import dev.millrace.core.Op;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.emit.Change;
import dev.millrace.emit.Key;
import dev.millrace.pull.UnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A search's whole reply. Each {@code _source} is cut out of its bytes as it stands, and never parsed into values. */
final class Hits {
    static final String ID = "_id";
    static final String ROUTING = "_routing";

    private static final String SCROLL_ID = "_scroll_id";

    private final int bytes;
    private final JsonBuffer buffer = new JsonBuffer();
    private final List<Change> documents = new ArrayList<>();
    private byte[] lastSort = {};
    private long total = -1;
    private boolean hasHits;
    private boolean cutShort;
    private JsonNode shards = MissingNode.getInstance();

    private Hits(byte[] reply, int length) throws IOException {
        bytes = length;
        boolean scrolls = false;
        JsonCursor in = new JsonCursor(reply, 0, length);
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case SCROLL_ID -> scrolls = !in.string().isEmpty();
                case "timed_out" -> cutShort |= in.decode(JsonParser::getBooleanValue);
                // Elasticsearch 7 says so of a scroll's full page. A scroll's hits are counted instead.
                case "terminated_early" -> cutShort |= in.decode(JsonParser::getBooleanValue) && !scrolls;
                case "_shards" -> shards = in.decode(Json.MAPPER::readTree);
                case "hits" -> readHits(in);
                default -> in.skip();
            }
        }
    }

    /** @throws UnavailableException unless it has all that the shard has for the request */
    static Hits parse(RawReply reply, String index) {
        Hits hits;
        try {
            hits = read(reply);
        } catch (IOException e) {
            throw unreadable(index);
        }
        int total = hits.shards.path("total").asInt();
        if (hits.cutShort
                || !hits.hasHits
                || total == 0
                || hits.shards.path("successful").asInt() != total
                || hits.shards.path("failed").asInt() != 0) {
            throw new UnavailableException("A search of " + index + " timed out, or gave only a part of its hits.");
        }
        return hits;
    }

    /** It comes first in a reply, so the next page can be asked for before this one is read. */
    static String scrollId(RawReply reply, String index) {
        JsonCursor in = new JsonCursor(reply.body(), 0, reply.length());
        try {
            in.require(in.enter('{', '}') && in.name().equals(SCROLL_ID));
            return in.string();
        } catch (IOException e) {
            throw unreadable(index);
        }
    }

    /** Without the cause, since Jackson's message would quote a document. */
    private static UnavailableException unreadable(String index) {
        return new UnavailableException("The reply from " + index + " is not that of a search.");
    }

    /** The server takes comments in a document, and gives them back. */
    private static Hits read(RawReply reply) throws IOException {
        try {
            return new Hits(reply.body(), reply.length());
        } catch (JsonParseException e) {
            try (JsonParser in = Json.FACTORY.createParser(reply.body(), 0, reply.length())) {
                JsonBuffer plain = new JsonBuffer();
                in.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature()).nextToken();
                Json.copy(in, plain.start());
                byte[] json = plain.take();
                return new Hits(json, json.length);
            }
        }
    }

    /** A document's {@code after} is null where the reply has no source. */
    List<Change> documents() {
        return documents;
    }

    /** A missing node if there are no hits. */
    JsonNode lastSort() {
        try {
            return Json.MAPPER.readTree(lastSort);
        } catch (IOException e) {
            throw new IllegalStateException("It was parsed once.", e);
        }
    }

    /** How many hits all pages of a scroll have together. */
    long total() {
        return total;
    }

    int bytes() {
        return bytes;
    }

    private void readHits(JsonCursor in) throws IOException {
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case "hits" -> {
                    for (boolean next = in.enter('[', ']'); next; next = in.another(']')) {
                        readHit(in);
                    }
                    hasHits = true;
                }
                case "total" -> {
                    JsonNode count = in.decode(Json.MAPPER::readTree);
                    total = count.path("value").asLong(-1);
                }
                default -> in.skip();
            }
        }
    }

    private void readHit(JsonCursor in) throws IOException {
        String id = null;
        String routing = null;
        byte[] source = null;
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case ID -> id = in.string();
                case ROUTING -> routing = in.string();
                case "_source" -> {
                    in.require(in.peek() == '{');
                    source = in.cut();
                }
                case "sort" -> lastSort = in.cut();
                default -> in.skip();
            }
        }
        in.require(id != null);
        documents.add(new Change(Op.READ, key(Objects.requireNonNull(id), routing), null, source));
    }

    private Key key(String id, @Nullable String routing) throws IOException {
        JsonGenerator out = buffer.start();
        out.writeStartObject();
        out.writeStringField(ID, id);
        out.writeStringField(ROUTING, routing);
        out.writeEndObject();
        return new Key(buffer.take());
    }
}
