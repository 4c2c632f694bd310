package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reply to a search or a multi-get. Each {@code _source} is cut out of its bytes, and never parsed into values. */
public final class SearchHits {
    private static final String SCROLL_ID = "_scroll_id";
    private static final String INFERENCE_FIELDS = "_inference_fields";

    private final List<Hit> hits = new ArrayList<>();
    private String scrollId = "";
    private byte[] lastSort = {};
    private long total = -1;
    private JsonNode shards = MissingNode.getInstance();
    private boolean listed;
    private boolean cutShort;

    /**
     * A document, or its place in a multi-get.
     *
     * @param version -1 unless it was asked for and the document exists
     * @param error a multi-get's failure for this document
     * @param numbers the doc values that were asked for, which must be whole numbers; the first of each field
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    public record Hit(
            String index,
            String id,
            @Nullable String routing,
            long version,
            byte @Nullable [] source,
            @Nullable JsonNode error,
            Map<String, Long> numbers) {
        /** Parses the source. The result is a missing node if the hit has none. */
        public JsonNode parseSource() {
            return parse(source == null ? new byte[0] : source);
        }
    }

    private SearchHits(byte[] reply, int length) throws IOException {
        JsonCursor in = new JsonCursor(reply, 0, length);
        readObject(in);
        in.require(listed);
    }

    /** Throws a {@link SearchException} if the reply is partial or unreadable. */
    public static SearchHits of(RawSearchReply reply) {
        SearchHits hits;
        try {
            hits = read(reply);
        } catch (IOException e) {
            // The cause is left out, since Jackson's message would quote a document.
            throw new SearchException("The reply is not a list of documents.");
        }
        requireAllShards(hits.shards);
        if (hits.cutShort) {
            throw new SearchException("A search timed out, or gave only a part of its hits.");
        }
        return hits;
    }

    /** Reads only the scroll id, so that the next page can be asked for before this one is parsed. */
    static Optional<String> scrollId(RawSearchReply reply) {
        JsonCursor in = new JsonCursor(reply.body(), 0, reply.length());
        try {
            return in.enter('{', '}') && in.name().equals(SCROLL_ID) ? Optional.of(in.string()) : Optional.empty();
        } catch (IOException reportedWhenThePageIsRead) {
            return Optional.empty();
        }
    }

    public List<Hit> all() {
        return hits;
    }

    /** How many shards were searched. */
    public int shards() {
        return shards.path("total").asInt();
    }

    /** How many hits all pages of a scroll have together; -1 if they were not counted. */
    long total() {
        return total;
    }

    /** The sort values of the last hit, or a missing node if there are no hits. */
    public JsonNode lastSort() {
        return parse(lastSort);
    }

    private static JsonNode parse(byte[] json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new IllegalStateException("The JSON was valid when the reply was read.", e);
        }
    }

    /** Parses the reply again if it has comments, which the server accepts in a document and gives back. */
    private static SearchHits read(RawSearchReply reply) throws IOException {
        try {
            return new SearchHits(reply.body(), reply.length());
        } catch (JsonParseException e) {
            try (JsonParser in = Json.FACTORY.createParser(reply.body(), 0, reply.length())) {
                JsonBuffer plain = new JsonBuffer();
                in.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature()).nextToken();
                Json.copy(in, plain.start());
                byte[] json = plain.take();
                return new SearchHits(json, json.length);
            }
        }
    }

    private void readObject(JsonCursor in) throws IOException {
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case SCROLL_ID -> scrollId = in.string();
                case "timed_out" -> cutShort |= tree(in).asBoolean();
                // Elasticsearch 7 sets this on every full page of a scroll, whose hits are counted instead.
                case "terminated_early" -> cutShort |= tree(in).asBoolean() && scrollId.isEmpty();
                case "_shards" -> shards = tree(in);
                case "total" -> total = tree(in).path("value").asLong(-1);
                case "hits", "docs" -> readList(in);
                default -> in.skip();
            }
        }
    }

    /** The server leaves out the shards that are away, and still calls its answer a success. */
    static void requireAllShards(JsonNode shards) {
        if (shards.path("successful").asInt() < shards.path("total").asInt()
                || shards.path("failed").asInt() > 0) {
            throw new SearchException("Some shards did not answer.");
        }
    }

    private void readList(JsonCursor in) throws IOException {
        if (in.peek() == '{') {
            readObject(in);
            return;
        }
        for (boolean more = in.enter('[', ']'); more; more = in.another(']')) {
            hits.add(readHit(in));
        }
        listed = true;
    }

    private Hit readHit(JsonCursor in) throws IOException {
        String index = "";
        String id = null;
        String routing = null;
        long version = -1;
        byte[] source = null;
        JsonNode error = null;
        Map<String, Long> numbers = Map.of();
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            switch (in.name()) {
                case "_index" -> index = in.string();
                case "_id" -> id = in.string();
                case "_routing" -> routing = in.string();
                case "_version" -> version = in.integer();
                case "_source" -> {
                    in.require(in.peek() == '{');
                    source = withoutInferenceFields(in.cut());
                }
                case "fields" -> numbers = readNumbers(in);
                case "sort" -> lastSort = in.cut();
                case "error" -> error = tree(in);
                default -> in.skip();
            }
        }
        in.require(id != null || !numbers.isEmpty());
        return new Hit(index, Objects.requireNonNullElse(id, ""), routing, version, source, error, numbers);
    }

    private static Map<String, Long> readNumbers(JsonCursor in) throws IOException {
        Map<String, Long> numbers = new HashMap<>();
        for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
            String name = in.name();
            for (boolean value = in.enter('[', ']'); value; value = in.another(']')) {
                numbers.putIfAbsent(name, in.integer());
            }
        }
        return numbers;
    }

    /** A request for vectors also brings the server's own embeddings of {@code semantic_text}, which nobody wrote. */
    private static byte[] withoutInferenceFields(byte[] source) throws IOException {
        if (!new String(source, ISO_8859_1).contains(INFERENCE_FIELDS)) {
            return source;
        }
        JsonBuffer plain = new JsonBuffer();
        JsonGenerator out = plain.start();
        try (JsonParser in = Json.FACTORY.createParser(source)) {
            in.nextToken();
            out.writeStartObject();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                if (name.equals(INFERENCE_FIELDS)) {
                    in.skipChildren();
                } else {
                    out.writeFieldName(name);
                    Json.copy(in, out);
                }
            }
            out.writeEndObject();
        }
        return plain.take();
    }

    private static JsonNode tree(JsonCursor in) throws IOException {
        return in.decode(Json.MAPPER::readTree);
    }
}
