package dev.millrace.sink.flow;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.RowWrite.MovableRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Finds the addresses of rows that can move. A record's {@code before} image is not enough, since re-reads have none and
 * compaction skips updates. A search finds what was written up to the last refresh, and this cache has the rest.
 */
final class RowLocationCache {
    private final DocumentStore store;
    private final int capacity;
    private final Map<MovableRow, DocumentAddress> written = new HashMap<>();

    /** The indices that have been refreshed since the cache was last cleared. */
    private final Set<String> refreshed = new HashSet<>();

    private volatile boolean isInvalid;

    RowLocationCache(DocumentStore store, int capacity) {
        this.store = store;
        this.capacity = capacity;
    }

    /** Returns where each movable row among these writes may have a copy, by the write's ordering key. */
    Map<Object, Set<DocumentAddress>> find(List<RowWrite> writes) {
        Map<Object, Set<DocumentAddress>> places = new HashMap<>();
        BiConsumer<MovableRow, DocumentAddress> found = (row, address) ->
                places.computeIfAbsent(row, unused -> new LinkedHashSet<>()).add(address);
        writes.stream()
                .filter(write -> write.row() != null)
                .collect(groupingBy(RowWrite::destination, mapping(RowWrite::row, toList())))
                .forEach((destination, rows) -> {
                    // The cache is read before the search, since another thread may clear it meanwhile.
                    findCached(destination, rows, found);
                    for (StoredDocument copy : store.find(destination, rows)) {
                        found.accept(new MovableRow(destination, Objects.requireNonNull(copy.row())), copy.address());
                    }
                });
        return places;
    }

    /**
     * Caches the address of a write that the index has answered, so that any later refresh covers it. A stale write may
     * have repeated one that took effect, or lost to a copy elsewhere, so a search must then decide.
     */
    void put(RowWrite write, boolean tookEffect) {
        if (write.row() == null || write.address() == null || write.document() == null) {
            return;
        }
        synchronized (this) {
            DocumentAddress former = written.put(new MovableRow(write.destination(), write.row()), write.address());
            if (!tookEffect && former != null && !former.equals(write.address())) {
                refreshed.remove(write.destination().indices());
            }
        }
    }

    /** This method takes no lock, since a refresh may hold that for long. */
    void invalidate() {
        isInvalid = true;
    }

    private synchronized void findCached(
            Destination destination, List<String> rows, BiConsumer<MovableRow, DocumentAddress> found) {
        if (isInvalid || written.size() > capacity) {
            isInvalid = false;
            written.clear();
            refreshed.clear();
        }
        if (!refreshed.contains(destination.indices())) {
            store.refresh(destination.indices());
            refreshed.add(destination.indices());
        }
        rows.stream()
                .map(row -> new MovableRow(destination, row))
                .filter(written::containsKey)
                .forEach(row -> found.accept(row, written.get(row)));
    }
}
