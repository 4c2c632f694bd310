package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.DocumentAddress;
import org.jspecify.annotations.Nullable;

/**
 * One item of a bulk request: an index action if it has a document, and otherwise a delete.
 *
 * @param write the write that asks for the action, or null if it removes a document that was found
 * @param removes the document that was found, or null
 */
public record BulkAction(
        DocumentAddress address,
        ExternalVersion version,
        @Nullable RowWrite write,
        @Nullable StoredDocument removes) {
    public BulkAction(DocumentAddress address, ExternalVersion version, RowWrite write) {
        this(address, version, write, null);
    }

    public @Nullable SinkDocument document() {
        return write == null ? null : write.document();
    }
}
