package dev.millrace.sink.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A row's new state: a document at an address, or no document anywhere.
 *
 * @param address null for a delete whose record does not say where the row was
 * @param row the row's key if its address depends on its values, or null if the row cannot move
 * @param formerAddress where the record says that the row was before
 * @param skipped the writes that this one replaced, and whose addresses it would otherwise not reach
 */
public record RowWrite(
        RecordRef recordRef,
        Destination destination,
        ExternalVersion version,
        @Nullable SinkDocument document,
        @Nullable DocumentAddress address,
        @Nullable String row,
        @Nullable DocumentAddress formerAddress,
        @Nullable Skipped skipped)
        implements IndexWork {
    private static final int OVERHEAD = 400;
    /** A record that is kept for the dead-letter queue holds its message, with both images, and their parsed form. */
    private static final int RECORD_OVERHEAD = 2_000;

    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(() -> {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-256.", e);
        }
    });

    record MovableRow(Destination destination, String row) {}

    /** A linked list of {@code count} writes that were merged away, each with its address and version. */
    public record Skipped(
            DocumentAddress address,
            long version,
            int count,
            @Nullable Skipped earlier) {}

    @Override
    public long bytes() {
        long size = document == null ? 0 : document.json().length;
        return (recordRef.record() == null ? size + OVERHEAD : 4 * size + RECORD_OVERHEAD)
                + (long) OVERHEAD * skippedCount();
    }

    /** A hash of the document and of all else that a write would change: its address, its origin and its pipeline. */
    public long hash() {
        SinkDocument written = Objects.requireNonNull(document);
        DocumentAddress at = Objects.requireNonNull(address);
        SinkDocument.Join join = written.join();
        // The hash is stored, so this text must stay as it is.
        String context = String.join(
                "\0",
                destination.table(),
                Integer.toString(recordRef.partition().partition()),
                at.id(),
                Objects.toString(at.routing(), ""),
                Objects.toString(row, ""),
                Objects.toString(destination.via(), ""),
                Objects.toString(destination.pipeline(), ""),
                join == null ? "" : join.field() + "\0" + join.name() + "\0" + join.parent(),
                "");
        MessageDigest digest = SHA_256.get();
        digest.update(context.getBytes(UTF_8));
        return ByteBuffer.wrap(digest.digest(written.json())).getLong();
    }

    /** A short name for the row, by which a sweep recognises and spares the document of a rejected row. */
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

    /** Writes with the same ordering key are sent one after another. */
    Object orderingKey() {
        return row != null ? new MovableRow(destination, row) : Objects.requireNonNull(address);
    }

    /**
     * Whether this is a delete that must read the document first. Sent blindly, it could remove another row's document,
     * or leave a version that blocks that row's next write.
     */
    boolean needsLookup() {
        return document == null && (row != null || (destination.shared() && !destination.upserts()));
    }

    /** A write that may be skipped cannot stand for an earlier one, which an earlier task may have sent already. */
    boolean canMergeWith(RowWrite later) {
        return destination.equals(later.destination) && recordRef.pass() == null && later.recordRef.pass() == null;
    }

    /** Returns one write that has the effect of this one and of a later one with the same ordering key. */
    RowWrite mergeWith(RowWrite later) {
        if (!version.isNone() && later.version.isOlderThan(version.number())) {
            return this;
        }
        Skipped all = skipped;
        if (document != null
                && address != null
                && version.rule() == ExternalVersion.Rule.LOWER
                && (later.needsLookup() || !address.equals(later.address))) {
            all = new Skipped(address, version.number(), skippedCount() + 1, skipped);
        }
        DocumentAddress first = formerAddress == null ? later.formerAddress : formerAddress;
        return new RowWrite(
                later.recordRef, destination, later.version, later.document, later.address, row, first, all);
    }

    /**
     * Returns deletes that leave each skipped write's version at its address. The partition's last owner may have sent
     * that write in a request that is still under way, and the version keeps it out.
     */
    List<BulkAction> barriers() {
        if (skipped == null) {
            return List.of();
        }
        List<BulkAction> barriers = new ArrayList<>();
        for (Skipped one = skipped; one != null; one = one.earlier) {
            ExternalVersion same = new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, one.version);
            barriers.add(new BulkAction(
                    one.address, same, new RowWrite(recordRef, destination, same, null, one.address, row, null, null)));
        }
        return barriers;
    }

    private int skippedCount() {
        return skipped == null ? 0 : skipped.count;
    }
}
