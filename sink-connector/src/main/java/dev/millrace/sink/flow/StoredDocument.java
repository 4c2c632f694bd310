package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A document as it was found in an index.
 *
 * @param seq the seq of the record that wrote it, or 0 if it has none
 * @param table the table in its origin, or null if another program wrote it or it is shared
 * @param parts the tables' parts of a shared document
 * @param isPart whether this stands for one table's part, whose version is that of its record
 */
public record StoredDocument(
        DocumentAddress address,
        long version,
        long seq,
        @Nullable String table,
        @Nullable String row,
        List<StoredDocument> parts,
        boolean isPart) {
    public StoredDocument(
            DocumentAddress address, long version, long seq, @Nullable String table, @Nullable String row) {
        this(address, version, seq, table, row, List.of(), false);
    }

    /** The part of the destination's table, or null if it has none. Where neither side shares, it is the whole document. */
    public @Nullable StoredDocument seenFrom(Destination destination) {
        return destination.upserts() || !parts.isEmpty() ? partOf(destination.table()) : this;
    }

    /** A document that was written whole is one part. */
    public @Nullable StoredDocument partOf(String owner) {
        return owner.equals(table)
                ? new StoredDocument(address, version, seq, table, row, List.of(), true)
                : parts.stream()
                        .filter(part -> owner.equals(part.table))
                        .findFirst()
                        .orElse(null);
    }

    /** Returns an action that deletes exactly this version, and spares whatever has replaced it since. */
    public BulkAction removal() {
        return new BulkAction(address, new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, version), null, this, null);
    }

    public StoredDocument in(String index) {
        return new StoredDocument(
                new DocumentAddress(index, address.id(), address.routing()), version, seq, table, row, parts, isPart);
    }

    /** Whether this is still the write of ours that was found earlier, even if its version was raised since. */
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

    /** Whether this is a copy of the write's row. A document without an origin at the row's address counts as one. */
    public boolean belongsTo(RowWrite write) {
        return table == null || (table.equals(write.destination().table()) && (row == null || row.equals(write.row())));
    }
}
