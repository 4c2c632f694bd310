package dev.millrace.sink.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state: a document at an address, or no document anywhere.
 *
 * @param address null for a delete whose record does not say where the row was
 * @param row names the row where its address depends on its values, and is null where it cannot move
 * @param formerly where the record says that the row was before
 * @param skipped the writes that this one replaced, and whose addresses it would otherwise not reach
 */
public record RowWrite(
        RecordRef receipt,
        Destination destination,
        ExternalVersion version,
        @Nullable SinkDocument document,
        @Nullable DocumentAddress address,
        @Nullable String row,
        @Nullable DocumentAddress formerly,
        @Nullable Skipped skipped)
        implements IndexWork {
    private static final int OVERHEAD = 400;
    /** A kept record holds its message, with both images, and what was parsed from it. */
    private static final int RECORD_OVERHEAD = 2_000;

    record Mover(Destination destination, String row) {}

    /** A list of {@code count} addresses, each with the version that was not written there. */
    record Skipped(
            DocumentAddress address,
            long version,
            int count,
            @Nullable Skipped earlier) {}

    public RowWrite(
            RecordRef receipt,
            Destination destination,
            ExternalVersion version,
            @Nullable SinkDocument document,
            @Nullable DocumentAddress address,
            @Nullable String row,
            @Nullable DocumentAddress formerly) {
        this(receipt, destination, version, document, address, row, formerly, null);
    }

    @Override
    public long bytes() {
        long size = document == null ? 0 : document.json().length;
        return (receipt.record() == null ? size + OVERHEAD : 4 * size + RECORD_OVERHEAD)
                + (long) OVERHEAD * skippedCount();
    }

    /** Names the row in a few bytes, by which a sweep knows the document of a row whose write was rejected. */
    int rowHash() {
        return rowHash(
                destination.table(),
                row != null ? row : Objects.requireNonNull(address).id());
    }

    static int rowHash(String table, String row) {
        CRC32 hash = new CRC32();
        hash.update((table + " " + row).getBytes(UTF_8));
        return (int) hash.getValue();
    }

    /** Writes with the same subject go out one after another. */
    Object subject() {
        return row != null ? new Mover(destination, row) : Objects.requireNonNull(address);
    }

    /** A blind delete could remove another row's document, or leave a version that bars that row's next write. */
    boolean looksFirst() {
        return document == null && (row != null || destination.shared());
    }

    /** The one write that does for this and for a later one with the same subject. */
    RowWrite then(RowWrite later) {
        if (version.rule() != ExternalVersion.Rule.ANY && later.version.isOlderThan(version.number())) {
            return this;
        }
        Skipped all = skipped;
        if (document != null
                && address != null
                && version.rule() == ExternalVersion.Rule.LOWER
                && (later.looksFirst() || !address.equals(later.address))) {
            all = new Skipped(address, version.number(), skippedCount() + 1, skipped);
        }
        DocumentAddress first = formerly == null ? later.formerly : formerly;
        return new RowWrite(later.receipt, destination, later.version, later.document, later.address, row, first, all);
    }

    /**
     * Deletes that leave a skipped write's version at its address. The partition's last owner may have sent that write
     * in a request that is still under way.
     */
    List<BulkAction> barriers() {
        if (skipped == null) {
            return List.of();
        }
        List<BulkAction> barriers = new ArrayList<>();
        for (Skipped one = skipped; one != null; one = one.earlier) {
            ExternalVersion same = new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, one.version);
            barriers.add(new BulkAction(
                    one.address, same, new RowWrite(receipt, destination, same, null, one.address, row, null)));
        }
        return barriers;
    }

    private int skippedCount() {
        return skipped == null ? 0 : skipped.count;
    }
}
