package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.mapping.FieldNameEscaper;
import java.util.Objects;

/** A document that the sink would write for a record. */
public final class PreviewDocument {
    private final RowWrite write;
    private final SinkDocument document;

    PreviewDocument(RowWrite write, SinkDocument document) {
        this.write = write;
        this.document = document;
    }

    public Destination destination() {
        return write.destination();
    }

    public DocumentAddress address() {
        return Objects.requireNonNull(write.address());
    }

    public TablePlacement placement() {
        return new TablePlacement(write.destination(), document.shape(), false);
    }

    /** The JSON that the sink would send to a new index, less {@code _origin}. */
    public byte[] content() {
        return document.content(document.shape().names());
    }

    /** Renames the fields of a stored document to those of the expected one, where the two differ only in escaping. */
    public static void alignNames(JsonNode stored, JsonNode expected) {
        FieldNameEscaper.align(stored, expected);
    }
}
