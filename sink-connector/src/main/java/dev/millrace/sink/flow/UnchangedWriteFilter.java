package dev.millrace.sink.flow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.mapping.DocumentShape;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Finds the writes of a pass whose documents are right already, by the hash that each document stores. A search shows
 * the last refresh, so each index is refreshed first, and rows that were written since are never skipped. It is
 * thread-safe.
 */
final class UnchangedWriteFilter {
    private final DocumentStore store;
    private final int capacity;

    /** This is null until a pass asks, so that other writes are not tracked for nothing. */
    private final AtomicReference<@Nullable SinceRefresh> current = new AtomicReference<>();

    /** Each of the indices was refreshed after the tracking of these rows began, which {@code pass} asked for. */
    private record SinceRefresh(SkippedDocuments pass, Set<String> refreshed, Set<Object> writtenRows) {
        SinceRefresh(SkippedDocuments pass) {
            this(pass, ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet());
        }

        /** A later pass starts afresh when it meets a tracked row. Otherwise every pass would write that row again. */
        boolean serves(SkippedDocuments asking, List<RowWrite> writes) {
            return pass.equals(asking) || writes.stream().noneMatch(write -> writtenRows.contains(write.orderingKey()));
        }
    }

    private record Lookup(String index, Destination destination, DocumentShape shape) {
        static Lookup of(RowWrite write) {
            return new Lookup(
                    requireNonNull(write.address()).index(),
                    write.destination(),
                    requireNonNull(write.document()).shape());
        }
    }

    /** {@code capacity} is how many written rows to track between two refreshes. */
    UnchangedWriteFilter(DocumentStore store, int capacity) {
        this.store = store;
        this.capacity = capacity;
    }

    /** Returns the writes that need not be sent, and notes their documents for the sweep. */
    Set<RowWrite> skip(List<RowWrite> writes) {
        Set<RowWrite> skipped = Collections.newSetFromMap(new IdentityHashMap<>());
        writes.stream()
                .filter(write -> write.recordRef().pass() != null && write.document() != null)
                .collect(groupingBy(Lookup::of))
                .forEach((lookup, group) -> skip(lookup.index, group, skipped));
        writes.stream().filter(write -> write.recordRef().isReplay()).forEach(skipped::add);
        return skipped;
    }

    /** Must be called once the index has answered these writes. */
    void noteWritten(List<RowWrite> writes) {
        SinceRefresh since = current.get();
        if (since != null) {
            writes.forEach(write -> since.writtenRows.add(write.orderingKey()));
            if (since.writtenRows.size() > capacity) {
                current.compareAndSet(since, null);
            }
        }
    }

    /** Must be called when documents may have changed in another way, by a sweep or by another task. */
    void invalidate() {
        current.set(null);
    }

    private void skip(String index, List<RowWrite> writes, Set<RowWrite> skipped) {
        boolean needsAll = store.needsEveryWrite(writes.get(0));
        if (needsAll && writes.stream().noneMatch(write -> write.recordRef().isReplay())) {
            return;
        }
        SkippedDocuments asking = requireNonNull(writes.get(0).recordRef().pass());
        SinceRefresh since = requireNonNull(current.updateAndGet(
                old -> old != null && old.serves(asking, writes) ? old : new SinceRefresh(asking)));
        if (!since.refreshed.contains(index)) {
            store.refresh(index);
            since.refreshed.add(index);
        }
        Map<Long, Long> seqsByHash = store.seqsByHash(index, writes);
        for (RowWrite write : writes) {
            SkippedDocuments pass = requireNonNull(write.recordRef().pass());
            Long seq = seqsByHash.isEmpty() ? null : seqsByHash.get(write.hash());
            if (seq == null) {
                continue;
            }
            boolean maySkip = !needsAll
                    && seq < write.version().number()
                    && !since.writtenRows.contains(write.orderingKey())
                    && pass.hasRoomFor(seq);
            if (maySkip || write.recordRef().isReplay()) {
                pass.add(seq);
                skipped.add(write);
            }
        }
    }
}
