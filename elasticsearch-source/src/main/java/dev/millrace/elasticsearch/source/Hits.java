package dev.millrace.elasticsearch.source;

import dev.millrace.core.JsonCursor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Op;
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

    private final int bytes;
    private final JsonBuffer buffer = new JsonBuffer();
    private final List<Change> documents = new ArrayList<>();
    private byte[] lastSort = {};
    private boolean hasHits;
    private boolean cutShort;
    private JsonNode shards = MissingNode.getInstance();

    private Hits(byte[] reply) throws IOException {
        bytes = reply.length;
        JsonCursor in = new JsonCursor(reply);
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case "timed_out", "terminated_early" -> cutShort |= in.decode(JsonParser::getBooleanValue);
                case "_shards" -> shards = in.decode(Json.MAPPER::readTree);
                case "hits" -> readHits(in);
                default -> in.skip();
            }
        }
    }

    /** @throws UnavailableException unless it has all that the shard has for the request */
    static Hits parse(byte[] reply, String index) {
        Hits hits;
        try {
            hits = read(reply);
        } catch (IOException e) {
            // Jackson's message would quote a document.
            throw new UnavailableException("The reply from " + index + " is not that of a search.");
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

    /** The server takes comments in a document, and gives them back. */
    private static Hits read(byte[] reply) throws IOException {
        try {
            return new Hits(reply);
        } catch (JsonParseException e) {
            try (JsonParser in = Json.FACTORY.createParser(reply)) {
                JsonBuffer plain = new JsonBuffer();
                in.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature()).nextToken();
                Json.copy(in, plain.start());
                return new Hits(plain.take());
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

    int bytes() {
        return bytes;
    }

    private void readHits(JsonCursor in) throws IOException {
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            if (in.name().equals("hits")) {
                for (boolean next = in.enter('[', ']'); next; next = in.another(']')) {
                    readHit(in);
                }
                hasHits = true;
            } else {
                in.skip();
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
