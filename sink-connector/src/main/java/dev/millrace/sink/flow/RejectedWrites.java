package dev.millrace.sink.flow;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One partition's writes that the index has rejected, where no dead-letter queue takes them. They hold back the
 * partition's commit and are tried again, until one succeeds or a later record makes it needless.
 */
final class RejectedWrites {
    private final Map<Object, Rejected> byRow = new LinkedHashMap<>();
    private long bytes;

    private record Rejected(RowWrite write, String reason) {}

    /** Returns false if this very write is there already. */
    boolean add(RowWrite write, String reason) {
        Rejected before = byRow.put(rowOf(write), new Rejected(write, reason));
        bytes += write.bytes() - (before == null ? 0 : before.write.bytes());
        return before == null;
    }

    /** Forgets a row because it has a later write, or because its rejected write has now succeeded. */
    void remove(RowWrite write) {
        Rejected removed = byRow.isEmpty() ? null : byRow.remove(rowOf(write));
        bytes -= removed == null ? 0 : removed.write.bytes();
    }

    /** Forgets the rows that a sweep shows to be gone. */
    void removeCoveredBy(IndexSweep sweep) {
        writes().stream().filter(sweep::covers).forEach(this::remove);
    }

    List<RowWrite> writes() {
        return byRow.values().stream().map(Rejected::write).toList();
    }

    int size() {
        return byRow.size();
    }

    long bytes() {
        return bytes;
    }

    long firstOffset() {
        return byRow.values().stream()
                .mapToLong(one -> one.write.recordRef().offset())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    String firstMessage() {
        Rejected first = byRow.values().iterator().next();
        return new RejectedRecord(first.write, first.reason).message();
    }

    /** Tables that share an index may share an id, and one's write does not replace the other's. */
    private static Object rowOf(RowWrite write) {
        return List.of(write.destination().table(), write.orderingKey());
    }
}
