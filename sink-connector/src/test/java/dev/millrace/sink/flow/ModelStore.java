package dev.millrace.sink.flow;

import dev.millrace.sink.flow.Outcome.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** An index of two shards that fails at random, shows searches only what was refreshed, and forgets its deletes. */
final class ModelStore implements Store {
    private static final Outcome REFUSED = new Outcome(Verdict.RETRY, "refused");

    final Map<Address, Write> documents = new LinkedHashMap<>();
    /** Runs at each request, so that other jobs get between a job's steps. */
    Runnable meanwhile = () -> {};

    private final Random random;
    private final Map<Address, Long> deleted = new HashMap<>();
    /** Requests that timed out and have yet to take effect. */
    private final List<List<Action>> late = new ArrayList<>();

    private List<Write> searchable = List.of();

    ModelStore(Random random) {
        this.random = random;
    }

    void landLateRequests() {
        late.forEach(actions -> actions.forEach(this::apply));
        late.clear();
    }

    /** No request is taken to be later than the index's memory of a delete. */
    void forgetDeletes() {
        landLateRequests();
        deleted.clear();
    }

    @Override
    public List<Outcome> apply(List<Action> actions, BooleanSupplier isOwned) {
        mayFail();
        if (random.nextInt(12) == 0) {
            late.add(actions);
            throw new Setback(Verdict.RETRY, "timed out");
        }
        List<Outcome> outcomes = actions.stream()
                .map(action -> random.nextInt(8) == 0 ? REFUSED : apply(action))
                .toList();
        mayFail();
        return outcomes;
    }

    @Override
    public Map<Address, Copy> get(Collection<Address> addresses) {
        mayFail();
        Map<Address, Copy> found = new HashMap<>();
        addresses.stream()
                .filter(address -> documents.containsKey(slot(address)))
                .forEach(address -> found.put(address, copy(documents.get(slot(address)))));
        return found;
    }

    /** Nothing gets in between here, since the caller holds a lock. */
    @Override
    public void refresh(String indices) {
        searchable = List.copyOf(documents.values());
    }

    @Override
    public List<Copy> find(Destination destination, Collection<String> rows) {
        mayFail();
        return searchable.stream()
                .filter(write -> rows.contains(write.row()))
                .map(ModelStore::copy)
                .toList();
    }

    @Override
    public long count(Destination destination, List<Purge.Span> spans) {
        throw new AssertionError("Only a pass's sweep counts documents");
    }

    @Override
    public void scan(Purge purge, Consumer<List<Copy>> pages) {
        mayFail();
        refresh("");
        Purge.Span span = purge.spans().get(0);
        searchable.stream()
                .filter(write -> write.receipt().partition().partition() == span.firstPartition())
                .filter(write -> write.document().seq() < span.below())
                .forEach(write -> pages.accept(List.of(copy(write))));
    }

    private Outcome apply(Action action) {
        Address slot = slot(action.address());
        Long held = documents.containsKey(slot)
                ? (Long) documents.get(slot).version().number()
                : deleted.get(slot);
        if (held != null
                && action.version().number() < held + (action.version().rule() == Version.Rule.LOWER ? 1 : 0)) {
            return Outcome.conflict(held);
        }
        if (action.document() == null) {
            documents.remove(slot);
            deleted.put(slot, action.version().number());
        } else {
            documents.put(slot, action.write());
        }
        return Outcome.DONE;
    }

    private void mayFail() {
        meanwhile.run();
        if (random.nextInt(12) == 0) {
            throw new Setback(Verdict.RETRY, "no answer");
        }
    }

    private static Address slot(Address address) {
        return new Address(address.index(), address.id(), "shard " + (Objects.hashCode(address.routing()) & 1));
    }

    private static Copy copy(Write write) {
        return new Copy(
                write.address(),
                write.version().number(),
                write.document().seq(),
                write.destination().table(),
                write.row());
    }
}
