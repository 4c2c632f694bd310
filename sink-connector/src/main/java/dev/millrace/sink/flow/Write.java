package dev.millrace.sink.flow;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state: a document at an address, or no document anywhere.
 *
 * @param address null for a delete whose record does not say where the row was
 * @param row names the row where its address depends on its values, and is null where it cannot move
 * @param formerly where the record says that the row was before
 */
public record Write(
        Receipt receipt,
        Destination destination,
        Version version,
        @Nullable Document document,
        @Nullable Address address,
        @Nullable String row,
        @Nullable Address formerly)
        implements Work {
    private static final int OVERHEAD = 400;
    /** A kept record holds its message, with both images, and what was parsed from it. */
    private static final int RECORD_OVERHEAD = 2_000;

    record Mover(Destination destination, String row) {}

    @Override
    public long bytes() {
        long size = document == null ? 0 : document.json().length;
        return receipt.record() == null ? size + OVERHEAD : 4 * size + RECORD_OVERHEAD;
    }

    /** Writes with the same subject go out one after another. */
    Object subject() {
        return row != null ? new Mover(destination, row) : Objects.requireNonNull(address);
    }

    /** The one write that does for this and for a later one with the same subject. */
    Write then(Write later) {
        if (version.rule() != Version.Rule.ANY && later.version.isOlderThan(version.number())) {
            return this;
        }
        return formerly == null
                ? later
                : new Write(
                        later.receipt, destination, later.version, later.document, later.address, later.row, formerly);
    }
}
