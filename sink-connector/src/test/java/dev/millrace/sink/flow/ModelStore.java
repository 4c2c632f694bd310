package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;

/** An index of two shards that fails at random, shows searches only what was refreshed, and forgets its deletes. */
final class ModelStore implements DocumentStore {
    private static final WriteOutcome REFUSED = new WriteOutcome(Verdict.RETRY, "refused");

    final Map<DocumentAddress, RowWrite> documents = new LinkedHashMap<>();
    /** Runs at each request, so that other jobs get between a job's steps. */
    Runnable meanwhile = () -> {};

    private final Random random;
    private final Map<DocumentAddress, Long> deleted = new HashMap<>();
    /** Requests that timed out and have yet to take effect. */
    private final List<List<BulkAction>> late = new ArrayList<>();

    private List<RowWrite> searchable = List.of();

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
    public List<WriteOutcome> apply(List<BulkAction> actions, WriteFence.Permit permit) {
        mayFail();
        if (random.nextInt(12) == 0) {
            late.add(actions);
            throw new RequestFailedException(Verdict.RETRY, "timed out");
        }
        List<WriteOutcome> outcomes = actions.stream()
                .map(action -> random.nextInt(8) == 0 ? REFUSED : apply(action))
                .toList();
        mayFail();
        return outcomes;
    }

    @Override
    public Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses) {
        mayFail();
        Map<DocumentAddress, StoredDocument> found = new HashMap<>();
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
    public List<StoredDocument> find(Destination destination, Collection<String> rows) {
        mayFail();
        return searchable.stream()
                .filter(write -> rows.contains(write.row()))
                .map(ModelStore::copy)
                .toList();
    }

    @Override
    public boolean needsEveryWrite(RowWrite write) {
        throw new AssertionError("No write of the model belongs to a pass");
    }

    @Override
    public Map<Long, Long> seqsByHash(String index, List<RowWrite> writes) {
        throw new AssertionError("No write of the model belongs to a pass");
    }

    @Override
    public long count(Destination destination, List<IndexSweep.Span> spans) {
        throw new AssertionError("Only a pass's sweep counts documents");
    }

    @Override
    public void scan(IndexSweep purge, Consumer<List<StoredDocument>> pages) {
        mayFail();
        refresh("");
        IndexSweep.Span span = purge.spans().get(0);
        searchable.stream()
                .filter(write -> write.recordRef().partition().partition() == span.firstPartition())
                .filter(write -> write.document().seq() < span.below())
                .forEach(write -> pages.accept(List.of(copy(write))));
    }

    private WriteOutcome apply(BulkAction action) {
        DocumentAddress slot = slot(action.address());
        Long held = documents.containsKey(slot)
                ? (Long) documents.get(slot).version().number()
                : deleted.get(slot);
        if (held != null
                && action.version().number() < held + (action.version().rule() == ExternalVersion.Rule.LOWER ? 1 : 0)) {
            return WriteOutcome.conflict(held);
        }
        if (action.document() == null) {
            documents.remove(slot);
            deleted.put(slot, action.version().number());
        } else {
            documents.put(slot, action.write());
        }
        return WriteOutcome.DONE;
    }

    private void mayFail() {
        meanwhile.run();
        if (random.nextInt(12) == 0) {
            throw new RequestFailedException(Verdict.RETRY, "no answer");
        }
    }

    private static DocumentAddress slot(DocumentAddress address) {
        return new DocumentAddress(address.index(), address.id(), "shard " + (Objects.hashCode(address.routing()) & 1));
    }

    private static StoredDocument copy(RowWrite write) {
        return new StoredDocument(
                write.address(),
                write.version().number(),
                write.document().seq(),
                write.destination().table(),
                write.row());
    }
}
