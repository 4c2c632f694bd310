package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/**
 * One item of a bulk request: an index if it has a document, and otherwise a delete.
 *
 * @param write null for the removal of a copy that was found
 * @param removes that copy
 */
public record Action(
        Address address,
        Version version,
        @Nullable Write write,
        @Nullable Copy removes) {
    public Action(Address address, Version version, Write write) {
        this(address, version, write, null);
    }

    public @Nullable Document document() {
        return write == null ? null : write.document();
    }
}
