package dev.millrace.sink.flow;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one table has written into a shared document, as {@code _origin.parts} stores it.
 *
 * @param version that of the record, which is its seq unless another tool made it
 * @param hash see {@link RowWrite#hash}; null if it is not known
 * @param fields null once the row is gone. The part then stays, so that a replay cannot bring its fields back.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DocumentPart(
        String table,
        int partition,
        long seq,
        long version,
        @Nullable String row,
        @Nullable String via,
        @Nullable Long hash,
        @Nullable List<String> fields) {
    /** Reads the parts of an origin. A document that was written whole has one, with these fields. */
    public static List<DocumentPart> allIn(JsonNode origin, long documentVersion, Collection<String> wholeFields) {
        if (origin.path(OriginField.TABLE).isTextual()) {
            return List.of(of(origin, documentVersion, List.copyOf(wholeFields)));
        }
        return origin.path(OriginField.PARTS)
                .valueStream()
                .map(part -> of(
                        part,
                        part.path("version").asLong(),
                        part.has("fields")
                                ? part.get("fields")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .toList()
                                : null))
                .toList();
    }

    static DocumentPart gone(String table, long seq, long version) {
        return new DocumentPart(table, 0, seq, version, null, null, null, null);
    }

    public StoredDocument at(DocumentAddress address) {
        return new StoredDocument(address, version, seq, table, row, List.of(), true);
    }

    private static DocumentPart of(JsonNode part, long version, @Nullable List<String> fields) {
        return new DocumentPart(
                part.path(OriginField.TABLE).asText(),
                part.path(OriginField.PARTITION).asInt(),
                part.path(OriginField.SEQ).asLong(),
                version,
                part.path(OriginField.ROW).textValue(),
                part.path(OriginField.VIA).textValue(),
                part.has(OriginField.HASH) ? part.get(OriginField.HASH).asLong() : null,
                fields);
    }
}
