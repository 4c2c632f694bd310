package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.DocumentAddress;
import org.jspecify.annotations.Nullable;

/**
 * One item of a bulk request: an index action if it has a document, and otherwise a delete.
 *
 * @param write the write that asks for the action, or null if it removes a document that was found
 * @param removes the document that was found, or null
 * @param source a whole document with its origin, which is sent in place of the write's
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record BulkAction(
        DocumentAddress address,
        ExternalVersion version,
        @Nullable RowWrite write,
        @Nullable StoredDocument removes,
        byte @Nullable [] source) {
    public BulkAction(DocumentAddress address, ExternalVersion version, RowWrite write) {
        this(address, version, write, null, null);
    }

    /** Whether it concerns only one table's part of a shared document. */
    public boolean isPartial() {
        return removes != null
                ? removes.isPart()
                : write != null && write.destination().upserts();
    }

    public boolean isDelete() {
        return source == null && document() == null;
    }

    public BulkAction in(String index) {
        return new BulkAction(
                new DocumentAddress(index, address.id(), address.routing()), version, write, removes, source);
    }

    /** The same action in another index, where it may replace a document of its own version. */
    public BulkAction mirroredTo(String index) {
        ExternalVersion lenient =
                version.isNone() ? version : new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, version.number());
        return new BulkAction(address, lenient, write, removes, source).in(index);
    }

    public @Nullable SinkDocument document() {
        return write == null ? null : write.document();
    }
}
