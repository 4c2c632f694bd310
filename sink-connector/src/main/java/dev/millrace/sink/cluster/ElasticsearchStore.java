package dev.millrace.sink.cluster;

import dev.millrace.core.BoundedCache;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.Urgency;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.rebuild.IndexAdmin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The {@link DocumentStore} on a real Elasticsearch or OpenSearch cluster. It is thread-safe. */
public final class ElasticsearchStore implements DocumentStore, AutoCloseable {
    private final SearchClient client;
    private final IndexPreparer indices;
    private final DocumentFinder finder;
    private final AliasResolver aliases;
    private final RebuildWatcher rebuilds;
    private final SuccessorWriter successors;
    private final SharedDocumentWriter shared;
    private final SinkMetrics metrics;
    private final BufferPool buffers = new BufferPool();
    private final BoundedCache<String, AtomicLong> refreshedAt = new BoundedCache<>(1000);

    public ElasticsearchStore(SearchClient client, SinkMetrics metrics) {
        this.metrics = metrics;
        this.client = client;
        rebuilds = new RebuildWatcher(new IndexAdmin(client), this::sendUnfenced, metrics);
        indices = new IndexPreparer(client, metrics, rebuilds);
        successors = new SuccessorWriter(indices);
        shared = new SharedDocumentWriter(client, indices);
        finder = new DocumentFinder(client);
        aliases = new AliasResolver(client, indices);
    }

    /** Prepares each index first. An index that is not ready holds up only its own actions. */
    @Override
    public List<WriteOutcome> apply(List<BulkAction> actions, WriteFence.Permit permit) {
        Map<IndexNeed, WriteOutcome> readiness = new HashMap<>();
        List<WriteOutcome> outcomes = new ArrayList<>(actions.size());
        List<BulkAction> ready = new ArrayList<>(actions.size());
        for (BulkAction action : actions) {
            IndexNeed need = needOf(action);
            WriteOutcome outcome =
                    need == null ? WriteOutcome.DONE : readiness.computeIfAbsent(need, unused -> prepare(need, action));
            outcomes.add(outcome);
            if (outcome.isSettled()) {
                ready.add(action);
            }
        }
        if (!ready.isEmpty()) {
            Iterator<WriteOutcome> sent = translating(() -> {
                        scheduleRefreshes(ready);
                        return shared.write(ready, merged -> write(merged, permit));
                    })
                    .iterator();
            outcomes.replaceAll(outcome -> outcome.isSettled() ? sent.next() : outcome);
        }
        return outcomes;
    }

    @Override
    public Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses) {
        return translating(() -> aliases.get(List.copyOf(addresses)));
    }

    /**
     * Prepares to read these addresses. Each key is tagged with the position of its address. An alias of several indices
     * gives several keys, and the first of them that has a document counts.
     */
    public MultiGet multiGet(List<DocumentAddress> addresses, @Nullable String field) {
        return new MultiGet(client, aliases.keys(addresses), field);
    }

    @Override
    public void refresh(String pattern) {
        translating(() -> client.refresh(pattern));
    }

    @Override
    public List<StoredDocument> find(Destination destination, Collection<String> rows) {
        return translating(() -> served(finder.find(destination, rows)));
    }

    @Override
    public long count(Destination destination, List<IndexSweep.Span> spans) {
        return translating(() -> finder.count(destination, spans));
    }

    @Override
    public void scan(IndexSweep sweep, Consumer<List<StoredDocument>> pages) {
        String name = sweep.destination().indices();
        if (!sweep.destination().shared()) {
            indices.distrust(name);
        }
        translating(() -> {
            boolean exists = refreshFor(sweep);
            if (exists) {
                finder.scan(sweep, page -> pages.accept(served(page)));
            }
            return exists;
        });
    }

    @Override
    public boolean needsEveryWrite(RowWrite write) {
        BulkAction action = new BulkAction(Objects.requireNonNull(write.address()), write.version(), write);
        RequestFailedException.throwUnlessSettled(
                List.of(prepare(IndexNeed.of(action.address().index(), write), action)));
        return indices.needsEveryWrite(action.address().index());
    }

    @Override
    public Map<Long, Long> seqsByHash(String index, List<RowWrite> writes) {
        return translating(() -> new HashLookup(client).seqsByHash(index, writes));
    }

    @Override
    public Map<String, String> notices() {
        return rebuilds.noticesByTopic();
    }

    /**
     * Has an index follow its definition before any record arrives for it. The caller may have guessed the destination,
     * so nothing is done unless the table has documents there.
     */
    public void examine(String topic, Destination destination, DocumentShape declared) {
        rebuilds.inBackground(() -> {
            if (destination.via() == null
                    && client.refresh(destination.indices())
                    && finder.count(destination, List.of(IndexSweep.Span.EVERYTHING)) > 0) {
                indices.examineDeclared(
                        new IndexNeed(destination.indices(), declared, destination, null, null, topic, true));
            }
        });
    }

    /** Whether {@link #notices} may change without a write. */
    public boolean isWatching() {
        return rebuilds.isBusy();
    }

    /** Sends actions that come from no partition, to indices that are ready. */
    public List<WriteOutcome> sendUnfenced(List<BulkAction> actions) {
        return send(actions, WriteFence.UNFENCED);
    }

    @Override
    public void close() {
        rebuilds.close();
    }

    /** An index whose name depends on the row is swept by a pattern, so nothing would end its load. */
    private void scheduleRefreshes(List<BulkAction> actions) {
        Map<String, Integer> loadedRows = new HashMap<>();
        for (BulkAction action : actions) {
            RowWrite write = action.write();
            if (write != null && write.destination().via() == null) {
                boolean isLoaded = write.recordRef().urgency() == Urgency.LOADED
                        && write.version().isSeq();
                loadedRows.merge(action.address().index(), isLoaded ? 1 : 0, Integer::sum);
            }
        }
        loadedRows.forEach((index, rows) -> indices.refreshes(index).beforeBulk(rows));
    }

    /** One refresh serves the sweeps of all tables that were waiting for it. Returns false if there is no such index. */
    private boolean refreshFor(IndexSweep sweep) {
        String name = sweep.destination().indices();
        AtomicLong last = refreshedAt.get(name, unused -> new AtomicLong(Long.MIN_VALUE));
        long now = System.nanoTime();
        if (last.get() > sweep.terms().answeredNanos()) {
            return true;
        }
        boolean exists = client.refresh(name);
        if (exists && sweep.destination().via() == null) {
            indices.refreshes(name).endLoad();
        }
        last.accumulateAndGet(exists ? now : Long.MIN_VALUE, Math::max);
        return exists;
    }

    private List<StoredDocument> served(List<StoredDocument> found) {
        Map<String, String> names = new HashMap<>();
        return found.stream()
                .map(copy -> copy.in(names.computeIfAbsent(copy.address().index(), indices::servedName)))
                .toList();
    }

    /** Turns the client's exception into the one that the writers know, since they do not depend on the client. */
    private static <T> T translating(Supplier<T> requests) {
        try {
            return requests.get();
        } catch (SearchException e) {
            throw new RequestFailedException(BulkItemClassifier.ofFailure(e));
        }
    }

    private static @Nullable IndexNeed needOf(BulkAction action) {
        return action.write() == null ? null : IndexNeed.of(action.address().index(), action.write());
    }

    private WriteOutcome prepare(IndexNeed need, BulkAction first) {
        try {
            indices.prepare(need, first);
            return WriteOutcome.DONE;
        } catch (RequestFailedException e) {
            return e.outcome();
        } catch (SearchException e) {
            return BulkItemClassifier.ofFailure(e);
        }
    }

    /** Sends the actions. If one fails and its index has changed meanwhile, it is retried and not rejected. */
    private List<WriteOutcome> write(List<BulkAction> actions, WriteFence.Permit permit) {
        long sentAt = System.nanoTime();
        List<WriteOutcome> outcomes = send(actions, permit);
        Map<IndexNeed, Boolean> changed = new HashMap<>();
        List<BulkAction> applied = new ArrayList<>(actions.size());
        for (int i = 0; i < outcomes.size(); i++) {
            BulkAction action = actions.get(i);
            IndexNeed need = outcomes.get(i).isSettled() ? null : needOf(action);
            if (need != null && changed.computeIfAbsent(need, unused -> indices.changedSince(sentAt, need, action))) {
                outcomes.set(i, new WriteOutcome(Verdict.RETRY, "Index " + need.name() + " has changed."));
            } else if (need == null && action.write() != null) {
                applied.add(action);
            }
        }
        successors.write(actions, outcomes, more -> send(more, permit));
        List<BulkAction> leftovers = aliases.leftovers(applied);
        if (!leftovers.isEmpty()) {
            RequestFailedException.throwUnlessSettled(send(leftovers, permit));
        }
        return outcomes;
    }

    private List<WriteOutcome> send(List<BulkAction> actions, WriteFence.Permit permit) {
        long start = System.nanoTime();
        BulkBody bulk = new BulkBody(actions, buffers::acquire, indices::fieldNames, indices::revision);
        WriteFence.Deadline deadline = permit.check(indices.gcDeletes(actions));
        SearchReply reply = client.bulk(bulk.bytes(), bulk.size(), deadline.nanos(), deadline.shardWait());
        metrics.add(SinkMetric.BULKS, 1);
        metrics.add(SinkMetric.BULK_MILLIS, Math.round((System.nanoTime() - start) / 1e6));
        // The buffer is reused only after a full reply, since otherwise the client may still be sending it.
        if (reply.body().path("items").size() == actions.size()) {
            buffers.release(bulk.bytes());
        }
        if (reply.status() != 413 || actions.size() == 1) {
            return new ArrayList<>(BulkItemClassifier.ofReply(actions, reply));
        }
        List<WriteOutcome> outcomes = send(actions.subList(0, actions.size() / 2), permit);
        outcomes.addAll(send(actions.subList(actions.size() / 2, actions.size()), permit));
        return outcomes;
    }
}
