package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.mapping.FieldNameEscaper;

/**
 * A document that the sink would write for a record.
 *
 * @param content the JSON that the sink would send to a new index, less {@code _origin}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record PreviewDocument(TablePlacement placement, DocumentAddress address, byte[] content) {
    public Destination destination() {
        return placement.destination();
    }

    /** Renames the fields of a stored document to those of the expected one, where the two differ only in escaping. */
    public static void alignNames(JsonNode stored, JsonNode expected) {
        FieldNameEscaper.align(stored, expected);
    }
}
