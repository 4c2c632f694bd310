package dev.millrace.sink.flow;

import dev.millrace.sink.flow.Outcome.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out one job against the store. Any job can be repeated from its start. For any number of threads. */
public final class Courier {
    private final Store store;
    private final Whereabouts whereabouts;
    private final Tally tally;

    /** {@code memory} is how many addresses of movable rows to remember between two refreshes. */
    public Courier(Store store, Tally tally, int memory) {
        this.store = store;
        this.tally = tally;
        this.whereabouts = new Whereabouts(store, memory);
    }

    /** One outcome for each piece of the job's work. */
    public List<Outcome> run(Job job) {
        List<Work> work = job.work();
        try {
            return work.get(0) instanceof Purge purge
                    ? List.of(sweep(purge, job))
                    : write(work.stream().map(Write.class::cast).toList(), job);
        } catch (Setback setback) {
            return Collections.nCopies(work.size(), setback.outcome());
        }
    }

    /** Partitions came to this task, and another may have written their rows a moment ago. */
    public void takeOver() {
        whereabouts.forget();
    }

    private Outcome sweep(Purge purge, Job job) {
        store.scan(purge, page -> {
            List<Outcome> outcomes =
                    store.apply(page.stream().map(Copy::removal).toList(), job::isOwned);
            tally.swept.add(Collections.frequency(outcomes, Outcome.DONE));
            Setback.throwUnlessSettled(outcomes);
        });
        return Outcome.DONE;
    }

    private List<Outcome> write(List<Write> writes, Job job) {
        Map<Integer, Set<Address>> suspects = suspects(writes);
        Map<Address, Copy> found = suspects.isEmpty()
                ? Map.of()
                : store.get(suspects.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));

        List<Outcome> outcomes = new ArrayList<>(Collections.nCopies(writes.size(), Outcome.DONE));
        List<Action> actions = new ArrayList<>(writes.size());
        int[] ends = new int[writes.size()];
        for (int i = 0; i < writes.size(); i++) {
            if (!plan(writes.get(i), suspects.getOrDefault(i, Set.of()), found, actions)) {
                outcomes.set(i, Outcome.STALE);
            }
            ends[i] = actions.size();
        }

        List<Outcome> results = actions.isEmpty() ? List.of() : store.apply(actions, job::isOwned);
        int next = 0;
        for (int i = 0; i < writes.size(); i++) {
            for (; next < ends[i]; next++) {
                outcomes.set(i, outcomes.get(i).orWorse(results.get(next)));
            }
            if (outcomes.get(i).isSettled()) {
                remember(writes.get(i), outcomes.get(i));
            }
        }
        return outcomes;
    }

    /** Adds the write's actions, removals first. False if the row has a later copy, which makes the write stale. */
    private static boolean plan(Write write, Set<Address> suspects, Map<Address, Copy> found, List<Action> actions) {
        boolean current = true;
        for (Address suspect : suspects) {
            Copy copy = found.get(suspect);
            // Two routings may lead to one shard, and so to the very document that is being written.
            if (copy == null
                    || !copy.belongsTo(write)
                    || (write.document() != null && copy.address().equals(write.address()))) {
                continue;
            }
            if (write.version().beats(copy.version())) {
                actions.add(copy.removal());
            }
            current &= !write.version().isOlderThan(copy.version());
        }
        if (write.skipped() != null) {
            actions.addAll(write.barriers());
        }
        if (current && write.address() != null && !write.looksFirst()) {
            actions.add(new Action(write.address(), write.version(), write));
        }
        return current;
    }

    /** By position in the batch, the addresses where a write may have a copy to remove. */
    private Map<Integer, Set<Address>> suspects(List<Write> writes) {
        Map<Destination, List<String>> movable = new HashMap<>();
        for (Write write : writes) {
            if (write.row() != null) {
                movable.computeIfAbsent(write.destination(), unused -> new ArrayList<>())
                        .add(write.row());
            }
        }
        Map<Object, Set<Address>> known = new HashMap<>();
        movable.forEach((destination, rows) -> known.putAll(whereabouts.of(destination, rows)));

        Map<Integer, Set<Address>> suspects = new HashMap<>();
        for (int i = 0; i < writes.size(); i++) {
            Write write = writes.get(i);
            if (write.row() == null && !write.looksFirst()) {
                continue;
            }
            Set<Address> addresses = new LinkedHashSet<>(known.getOrDefault(write.subject(), Set.of()));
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
    private void remember(Write write, Outcome outcome) {
        if (write.row() != null && write.address() != null && write.document() != null) {
            whereabouts.note(write.destination(), write.row(), write.address(), outcome.verdict() == Verdict.DONE);
        }
    }
}
