package dev.millrace.cli.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.JsonCursor;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.sink.api.IndexInspection;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A document as it was found in the index. Its source is parsed only on demand. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record IndexedDocument(DocumentAddress address, long version, byte[] json) {
    private static final byte[] ORIGIN = (",\"" + OriginField.NAME + "\":").getBytes(UTF_8);

    static IndexedDocument of(SearchHits.Hit hit) {
        byte[] json = hit.source() == null ? new byte[] {'{', '}'} : hit.source();
        return new IndexedDocument(new DocumentAddress(hit.index(), hit.id(), hit.routing()), hit.version(), json);
    }

    public ObjectNode source() {
        try {
            return (ObjectNode) Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException("The document " + address.id() + " cannot be read.", e);
        }
    }

    /**
     * Returns a shared document as this table alone would have written it, with the seq as its version, or null if the table
     * has no row in it. Any other document is returned as it is.
     */
    public @Nullable IndexedDocument partOf(String table, Collection<String> moreFields) {
        if (!isShared()) {
            return this;
        }
        byte[] own = IndexInspection.partOf(json, table, moreFields);
        if (own == null) {
            return null;
        }
        long seq = new IndexedDocument(address, 0, own)
                .source()
                .path(OriginField.NAME)
                .path(OriginField.SEQ)
                .asLong();
        return new IndexedDocument(address, seq, own);
    }

    /** The length up to {@code _origin} if that is the last field, as the sink writes it, or else the whole length. */
    public int contentLength() {
        for (int at = json.length - ORIGIN.length; at > 0; at--) {
            if (json[at + 2] == '_' && Arrays.equals(json, at, at + ORIGIN.length, ORIGIN, 0, ORIGIN.length)) {
                return isLastValue(at + ORIGIN.length) ? at : json.length;
            }
        }
        return json.length;
    }

    /** Its {@code _origin}, which is a missing node if no sink wrote it. */
    public JsonNode origin() {
        return source().path(OriginField.NAME);
    }

    /** Whether a sink made this version. An edit raises the version, and leaves the origin as it was or drops it. */
    public boolean isUnedited(JsonNode source) {
        JsonNode seq = source.path(OriginField.NAME).path(OriginField.SEQ);
        return seq.isIntegralNumber() && (seq.longValue() == version || seq.longValue() == 0);
    }

    private boolean isShared() {
        return source().path(OriginField.NAME).has(OriginField.PARTS);
    }

    private boolean isLastValue(int from) {
        try {
            JsonCursor rest = new JsonCursor(json, from, json.length - from);
            rest.skip();
            return !rest.another('}') && rest.peek() == 0;
        } catch (IOException notAField) {
            return false;
        }
    }
}
