package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Carries out one job against the store. Any job can be repeated from its start. For any number of threads. */
public final class BulkWriter {
    private final DocumentStore store;
    private final RowLocationCache whereabouts;
    private final ConflictResolver conflicts;
    private final SinkCounters tally;

    /** {@code memory} is how many addresses of movable rows to remember between two refreshes. */
    public BulkWriter(DocumentStore store, SinkCounters tally, int memory) {
        this.store = store;
        this.tally = tally;
        this.conflicts = new ConflictResolver(store);
        this.whereabouts = new RowLocationCache(store, memory);
    }

    /** One outcome for each piece of the job's work. */
    public List<WriteOutcome> run(WorkBatch job) {
        List<IndexWork> work = job.work();
        try {
            return work.get(0) instanceof IndexSweep purge
                    ? List.of(sweep(purge, job))
                    : write(work.stream().map(RowWrite.class::cast).toList(), job);
        } catch (RequestFailedException setback) {
            return Collections.nCopies(work.size(), setback.outcome());
        }
    }

    /** Partitions came to this task, and another may have written their rows a moment ago. */
    public void takeOver() {
        whereabouts.forget();
    }

    private WriteOutcome sweep(IndexSweep purge, WorkBatch job) {
        new Sweeper(store, tally, purge, job::isOwned).run();
        return WriteOutcome.DONE;
    }

    private List<WriteOutcome> write(List<RowWrite> writes, WorkBatch job) {
        Map<Integer, Set<DocumentAddress>> suspects = suspects(writes);
        Map<DocumentAddress, StoredDocument> found = suspects.isEmpty()
                ? Map.of()
                : store.get(suspects.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));

        List<WriteOutcome> outcomes = new ArrayList<>(Collections.nCopies(writes.size(), WriteOutcome.DONE));
        Actions first = new Actions();
        Actions afterwards = new Actions();
        for (int i = 0; i < writes.size(); i++) {
            RowWrite write = writes.get(i);
            // An old copy goes only once the new document is in, since the index may reject that.
            Actions removals = write.document() == null ? first : afterwards;
            boolean isCurrent = true;
            for (StoredDocument copy : copiesOf(write, suspects.getOrDefault(i, Set.of()), found)) {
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
            } else if (write.address() != null && !write.looksFirst()) {
                first.add(i, new BulkAction(write.address(), write.version(), write));
            }
        }
        first.send(job, outcomes);
        afterwards.send(job, outcomes);
        for (int i = 0; i < writes.size(); i++) {
            if (outcomes.get(i).isSettled()) {
                remember(writes.get(i), outcomes.get(i));
            }
        }
        return outcomes;
    }

    /** The row's documents at other addresses than the one that is being written. */
    private static List<StoredDocument> copiesOf(
            RowWrite write, Set<DocumentAddress> suspects, Map<DocumentAddress, StoredDocument> found) {
        if (suspects.isEmpty()) {
            return List.of();
        }
        return suspects.stream()
                .map(found::get)
                .filter(copy -> copy != null && copy.belongsTo(write))
                // Two routings may lead to one shard, and so to the very document that is being written.
                .filter(copy -> write.document() == null || !copy.address().equals(write.address()))
                .toList();
    }

    /** By position in the batch, the addresses where a write may have a copy to remove. */
    private Map<Integer, Set<DocumentAddress>> suspects(List<RowWrite> writes) {
        Map<Destination, List<String>> movable = new HashMap<>();
        for (RowWrite write : writes) {
            if (write.row() != null) {
                movable.computeIfAbsent(write.destination(), unused -> new ArrayList<>())
                        .add(write.row());
            }
        }
        Map<Object, Set<DocumentAddress>> known = new HashMap<>();
        movable.forEach((destination, rows) -> known.putAll(whereabouts.of(destination, rows)));

        Map<Integer, Set<DocumentAddress>> suspects = new HashMap<>();
        for (int i = 0; i < writes.size(); i++) {
            RowWrite write = writes.get(i);
            if (write.row() == null && !write.looksFirst()) {
                continue;
            }
            Set<DocumentAddress> addresses = new LinkedHashSet<>(known.getOrDefault(write.subject(), Set.of()));
            if (write.formerly() != null) {
                addresses.add(write.formerly());
            }
            if (write.document() != null) {
                addresses.remove(write.address());
            } else if (write.address() != null) {
                addresses.add(write.address());
            }
            if (!addresses.isEmpty()) {
                suspects.put(i, addresses);
            }
        }
        return suspects;
    }

    /** Not before the old copy is gone, since memory may be all that knows of it. */
    private void remember(RowWrite write, WriteOutcome outcome) {
        if (write.row() != null && write.address() != null && write.document() != null) {
            whereabouts.note(write.destination(), write.row(), write.address(), outcome.verdict() == Verdict.DONE);
        }
    }

    /** The actions of one bulk, each with the position of its write in the batch. */
    private final class Actions {
        private final List<BulkAction> actions = new ArrayList<>();
        private final List<Integer> positions = new ArrayList<>();

        void add(int position, BulkAction action) {
            actions.add(action);
            positions.add(position);
        }

        /** Leaves out the actions of writes that have failed already, and makes the others' outcomes worse as need be. */
        void send(WorkBatch job, List<WriteOutcome> outcomes) {
            int[] due = IntStream.range(0, actions.size())
                    .filter(i -> outcomes.get(positions.get(i)).isSettled())
                    .toArray();
            List<WriteOutcome> results =
                    conflicts.apply(IntStream.of(due).mapToObj(actions::get).toList(), job::isOwned);
            for (int i = 0; i < due.length; i++) {
                int position = positions.get(due[i]);
                // A removal that finds its copy replaced has nothing left to do, and does not make the write stale.
                if (!results.get(i).isSettled()
                        || actions.get(due[i]).version().isSeq()
                        || actions.get(due[i]).document() != null) {
                    outcomes.set(position, outcomes.get(position).orWorse(results.get(i)));
                }
            }
        }
    }
}
