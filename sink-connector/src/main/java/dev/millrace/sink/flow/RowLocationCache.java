package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.RowWrite.Mover;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the addresses of rows that can move. A record's {@code before} is not enough: re-reads have none, and
 * compaction skips steps. A search sees all up to the last refresh, and what was written since is remembered here.
 */
final class RowLocationCache {
    private final DocumentStore store;
    private final int capacity;
    private final Map<Mover, DocumentAddress> written = new HashMap<>();
    /** The indices that were refreshed after memory was last cleared. */
    private final Set<String> refreshed = new HashSet<>();

    private volatile boolean outdated;

    RowLocationCache(DocumentStore store, int capacity) {
        this.store = store;
        this.capacity = capacity;
    }

    /** Where each of these rows of one destination may have a copy. */
    Map<Mover, Set<DocumentAddress>> of(Destination destination, List<String> rows) {
        // Memory comes first: what it forgets meanwhile is then still known here.
        Map<Mover, Set<DocumentAddress>> places = recall(destination, rows);
        for (StoredDocument copy : store.find(destination, rows)) {
            places.computeIfAbsent(
                            new Mover(destination, Objects.requireNonNull(copy.row())), row -> new LinkedHashSet<>())
                    .add(copy.address());
        }
        return places;
    }

    /**
     * To be called once the write was acknowledged, so that any later refresh covers it. One that was stale may have
     * been a repetition of one that took effect, or may have lost to a copy elsewhere.
     */
    synchronized void note(Destination destination, String row, DocumentAddress address, boolean certain) {
        DocumentAddress former = written.put(new Mover(destination, row), address);
        if (!certain && former != null && !former.equals(address)) {
            refreshed.remove(destination.indices());
        }
    }

    /** Someone else may have written our rows. It takes no lock, since a refresh may hold that for long. */
    void forget() {
        outdated = true;
    }

    private synchronized Map<Mover, Set<DocumentAddress>> recall(Destination destination, List<String> rows) {
        if (outdated || written.size() > capacity) {
            outdated = false;
            written.clear();
            refreshed.clear();
        }
        if (!refreshed.contains(destination.indices())) {
            store.refresh(destination.indices());
            refreshed.add(destination.indices());
        }
        Map<Mover, Set<DocumentAddress>> places = new HashMap<>();
        for (String row : rows) {
            Mover mover = new Mover(destination, row);
            DocumentAddress address = written.get(mover);
            if (address != null) {
                places.put(mover, new LinkedHashSet<>(List.of(address)));
            }
        }
        return places;
    }
}
