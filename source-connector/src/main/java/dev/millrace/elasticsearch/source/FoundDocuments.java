package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Op;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.UnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A search's whole reply, as changes.
 *
 * @param documents the hits, whose {@code after} is null where the reply has no source
 */
record FoundDocuments(List<KeyedChange> documents, JsonNode lastSort, int bytes) {
    static final String ID = "_id";
    static final String ROUTING = "_routing";

    /** @throws UnavailableException if the reply lacks any of the shard's hits */
    static FoundDocuments in(RawSearchReply reply, String index, Function<RawSearchReply, SearchHits> parser) {
        try {
            SearchHits hits = parser.apply(reply);
            if (hits.shards() == 0) {
                throw new UnavailableException("No shard of " + index + " was searched.");
            }
            JsonBuffer buffer = new JsonBuffer();
            List<KeyedChange> documents = new ArrayList<>(hits.all().size());
            for (SearchHits.Hit hit : hits.all()) {
                documents.add(new KeyedChange(Op.READ, key(hit, buffer), null, hit.source()));
            }
            return new FoundDocuments(documents, hits.lastSort(), reply.length());
        } catch (IOException | SearchException e) {
            throw new UnavailableException("A search of " + index + " failed. " + e.getMessage());
        }
    }

    private static RowKey key(SearchHits.Hit hit, JsonBuffer buffer) throws IOException {
        JsonGenerator out = buffer.start();
        out.writeStartObject();
        out.writeStringField(ID, hit.id());
        out.writeStringField(ROUTING, hit.routing());
        out.writeEndObject();
        return new RowKey(buffer.take());
    }
}
