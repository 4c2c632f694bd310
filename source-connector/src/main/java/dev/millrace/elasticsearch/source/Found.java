package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Op;
import dev.millrace.elasticsearch.Hits;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Key;
import dev.millrace.source.poll.engine.UnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A search's whole reply, as changes.
 *
 * @param documents each one's {@code after} is null where the reply has no source
 */
record Found(List<Change> documents, JsonNode lastSort, int bytes) {
    static final String ID = "_id";
    static final String ROUTING = "_routing";

    /** @throws UnavailableException unless it has all that the shard has for the request */
    static Found in(RawReply reply, String index) {
        try {
            return in(Hits.of(reply), reply.length(), index);
        } catch (IOException e) {
            throw new UnavailableException("The reply from " + index + " is not that of a search.");
        }
    }

    static Found in(Hits hits, int bytes, String index) throws IOException {
        if (!hits.isWhole() || hits.shards() == 0) {
            throw new UnavailableException("A search of " + index + " timed out, or gave only a part of its hits.");
        }
        JsonBuffer buffer = new JsonBuffer();
        List<Change> documents = new ArrayList<>(hits.all().size());
        for (Hits.Hit hit : hits.all()) {
            documents.add(new Change(Op.READ, key(hit, buffer), null, hit.source()));
        }
        return new Found(documents, hits.lastSort(), bytes);
    }

    private static Key key(Hits.Hit hit, JsonBuffer buffer) throws IOException {
        JsonGenerator out = buffer.start();
        out.writeStartObject();
        out.writeStringField(ID, hit.id());
        out.writeStringField(ROUTING, hit.routing());
        out.writeEndObject();
        return new Key(buffer.take());
    }
}
