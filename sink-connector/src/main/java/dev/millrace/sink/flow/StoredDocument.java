package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.DocumentAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A document as it was found.
 *
 * @param seq that of the record which wrote it, or 0 if it has none
 * @param table null if another program wrote it
 */
public record StoredDocument(
        DocumentAddress address,
        long version,
        long seq,
        @Nullable String table,
        @Nullable String row) {
    /** Deletes this very version, and spares whatever has replaced it since. */
    public BulkAction removal() {
        return new BulkAction(address, new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, version), null, this);
    }

    /** Whether this is the same write of ours as an earlier finding, although its version may have been raised since. */
    boolean isStill(StoredDocument earlier) {
        return address.equals(earlier.address)
                && seq == earlier.seq
                && Objects.equals(table, earlier.table)
                && (seq > 0 || table == null);
    }

    /** See {@link RowWrite#rowHash}. */
    int rowHash() {
        return RowWrite.rowHash(String.valueOf(table), row == null ? address.id() : row);
    }

    /** A document with no origin at the row's own address is one that we took over. */
    public boolean belongsTo(RowWrite write) {
        return table == null || (table.equals(write.destination().table()) && (row == null || row.equals(write.row())));
    }
}
