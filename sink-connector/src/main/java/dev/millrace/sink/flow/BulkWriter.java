package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes one batch to the store, and removes the old copies of rows that have moved. Any batch can be repeated from its
 * start. It is thread-safe.
 */
public final class BulkWriter {
    private final DocumentStore store;
    private final SinkMetrics metrics;
    private final RowLocationCache locations;
    private final UnchangedWriteFilter unchanged;

    /** {@code cacheSize} is how many written rows to remember between two refreshes. */
    public BulkWriter(DocumentStore store, SinkMetrics metrics, int cacheSize) {
        this.store = store;
        this.metrics = metrics;
        locations = new RowLocationCache(store, cacheSize);
        unchanged = new UnchangedWriteFilter(store, cacheSize);
    }

    /** Must be called when the task gets partitions, whose last owner may have written their rows a moment ago. */
    public void forgetRecentWrites() {
        locations.invalidate();
        unchanged.invalidate();
    }

    /** Returns one outcome for each entry of the batch. */
    public List<WriteOutcome> run(WorkBatch batch, WriteFence.Permit permit) {
        ConflictResolver sender = new ConflictResolver(store, permit);
        try {
            if (batch.entries().get(0).work instanceof IndexSweep sweep) {
                new Sweeper(store, sender, metrics, sweep, unchanged::invalidate).run();
                return List.of(WriteOutcome.DONE);
            }
            return writeChanged(
                    batch.entries().stream().map(entry -> (RowWrite) entry.work).toList(), sender);
        } catch (RequestFailedException e) {
            return Collections.nCopies(batch.entries().size(), e.outcome());
        }
    }

    private List<WriteOutcome> writeChanged(List<RowWrite> writes, ConflictResolver sender) {
        Set<RowWrite> skipped = unchanged.skip(writes);
        List<RowWrite> changed = skipped.isEmpty()
                ? writes
                : writes.stream().filter(write -> !skipped.contains(write)).toList();
        List<WriteOutcome> outcomes = write(changed, sender);
        unchanged.noteWritten(changed);
        Iterator<WriteOutcome> next = outcomes.iterator();
        return skipped.isEmpty()
                ? outcomes
                : writes.stream()
                        .map(write -> skipped.contains(write) ? WriteOutcome.UNCHANGED : next.next())
                        .toList();
    }

    private List<WriteOutcome> write(List<RowWrite> writes, ConflictResolver sender) {
        Map<Integer, Set<DocumentAddress>> candidates = candidates(writes);
        Map<DocumentAddress, StoredDocument> found = candidates.isEmpty()
                ? Map.of()
                : store.get(candidates.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));

        List<WriteOutcome> outcomes = new ArrayList<>(Collections.nCopies(writes.size(), WriteOutcome.DONE));
        Actions first = new Actions();
        Actions afterwards = new Actions();
        for (int i = 0; i < writes.size(); i++) {
            RowWrite write = writes.get(i);
            // An old copy goes only once the new document is in, since the index may reject that.
            Actions removals = write.document() == null ? first : afterwards;
            boolean isCurrent = true;
            for (StoredDocument copy : copiesOf(write, candidates.getOrDefault(i, Set.of()), found)) {
                if (write.version().beats(copy)) {
                    removals.add(i, copy.removal());
                }
                isCurrent &= !write.version().isOlderThan(copy);
            }
            for (BulkAction barrier : write.barriers()) {
                removals.add(i, barrier);
            }
            if (!isCurrent) {
                outcomes.set(i, WriteOutcome.STALE);
            } else if (write.address() != null && !write.needsLookup()) {
                first.add(i, new BulkAction(write.address(), write.version(), write));
            }
        }
        first.send(sender, outcomes);
        afterwards.send(sender, outcomes);
        for (int i = 0; i < writes.size(); i++) {
            // A new address is cached only once the old copy is gone, since the cache may be all that knows of that.
            if (outcomes.get(i).isSettled()) {
                locations.put(writes.get(i), outcomes.get(i).verdict() == Verdict.DONE);
            }
        }
        return outcomes;
    }

    /** The row's documents at other addresses than the one that is being written. */
    private static List<StoredDocument> copiesOf(
            RowWrite write, Set<DocumentAddress> candidates, Map<DocumentAddress, StoredDocument> found) {
        if (candidates.isEmpty()) {
            return List.of();
        }
        return candidates.stream()
                .map(found::get)
                .map(copy -> copy == null ? null : copy.seenFrom(write.destination()))
                .filter(copy -> copy != null && copy.belongsTo(write))
                // Two routings may lead to one shard, and so to the very document that is being written.
                .filter(copy -> write.document() == null || !copy.address().equals(write.address()))
                .toList();
    }

    /** Returns the addresses where each write may have an old copy to remove, by the write's position in the batch. */
    private Map<Integer, Set<DocumentAddress>> candidates(List<RowWrite> writes) {
        Map<Object, Set<DocumentAddress>> known = locations.find(writes);

        Map<Integer, Set<DocumentAddress>> candidates = new HashMap<>();
        for (int i = 0; i < writes.size(); i++) {
            RowWrite write = writes.get(i);
            if (write.row() == null && !write.needsLookup()) {
                continue;
            }
            Set<DocumentAddress> addresses = new LinkedHashSet<>(known.getOrDefault(write.orderingKey(), Set.of()));
            if (write.formerAddress() != null) {
                addresses.add(write.formerAddress());
            }
            if (write.document() != null) {
                addresses.remove(write.address());
            } else if (write.address() != null) {
                addresses.add(write.address());
            }
            if (!addresses.isEmpty()) {
                candidates.put(i, addresses);
            }
        }
        return candidates;
    }

    /** The actions of one bulk, each with the position of its write in the batch. */
    private static final class Actions {
        private final List<BulkAction> actions = new ArrayList<>();
        private final List<Integer> positions = new ArrayList<>();

        void add(int position, BulkAction action) {
            actions.add(action);
            positions.add(position);
        }

        /** Sends the actions whose writes have not failed yet, and records any worse outcome for those writes. */
        void send(ConflictResolver sender, List<WriteOutcome> outcomes) {
            int[] due = IntStream.range(0, actions.size())
                    .filter(i -> outcomes.get(positions.get(i)).isSettled())
                    .toArray();
            List<WriteOutcome> results =
                    sender.apply(IntStream.of(due).mapToObj(actions::get).toList());
            for (int i = 0; i < due.length; i++) {
                int position = positions.get(due[i]);
                BulkAction action = actions.get(due[i]);
                // A removal that finds its copy replaced has nothing left to do, and does not make the write stale.
                if (!results.get(i).isSettled() || action.version().isSeq() || action.document() != null) {
                    outcomes.set(position, outcomes.get(position).orWorse(results.get(i)));
                }
            }
        }
    }
}
