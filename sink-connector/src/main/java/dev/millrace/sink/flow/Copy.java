package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/**
 * A document as it was found.
 *
 * @param table null if another program wrote it
 */
public record Copy(
        Address address,
        long version,
        @Nullable String table,
        @Nullable String row) {
    /** Deletes this very version, and spares whatever has replaced it since. */
    public Action removal() {
        return new Action(address, new Version(Version.Rule.NOT_HIGHER, version), null);
    }

    /** A document with no origin at the row's own address is one that we took over. */
    public boolean belongsTo(Write write) {
        return table == null || (table.equals(write.destination().table()) && (row == null || row.equals(write.row())));
    }
}
