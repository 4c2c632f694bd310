package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.cluster.IndexPreparer.Need;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store that Elasticsearch or OpenSearch is. For any number of threads. */
public final class ElasticsearchStore implements DocumentStore {
    private final SearchClient client;
    private final IndexPreparer indices;
    private final DocumentFinder lookups;
    private final AliasResolver aliases;
    private final SinkCounters tally;
    private final Function<Duration, Optional<BulkDeadline>> lease;
    private final BufferPool spares = new BufferPool();

    public ElasticsearchStore(SearchClient client, SinkCounters tally) {
        this(client, tally, gcDeletes -> Optional.of(BulkDeadline.after(System.nanoTime(), gcDeletes)));
    }

    /** {@code lease} is asked at the last moment before each bulk, with the shortest gc_deletes of its indices. */
    public ElasticsearchStore(
            SearchClient client, SinkCounters tally, Function<Duration, Optional<BulkDeadline>> lease) {
        this.lease = lease;
        this.tally = tally;
        this.client = client;
        indices = new IndexPreparer(client, tally);
        lookups = new DocumentFinder(client);
        aliases = new AliasResolver(client, indices);
    }

    /** An index that is not ready holds up only its own actions. */
    @Override
    public List<WriteOutcome> apply(List<BulkAction> actions, BooleanSupplier isOwned) {
        Map<Need, WriteOutcome> readiness = new HashMap<>();
        List<WriteOutcome> outcomes = new ArrayList<>(actions.size());
        List<BulkAction> ready = new ArrayList<>(actions.size());
        for (BulkAction action : actions) {
            Need need = needOf(action);
            WriteOutcome outcome =
                    need == null ? WriteOutcome.DONE : readiness.computeIfAbsent(need, unused -> prepare(need, action));
            outcomes.add(outcome);
            if (outcome.isSettled()) {
                ready.add(action);
            }
        }
        Iterator<WriteOutcome> sent = ready.isEmpty()
                ? Collections.emptyIterator()
                : translating(() -> write(ready, isOwned)).iterator();
        outcomes.replaceAll(outcome -> outcome.isSettled() ? sent.next() : outcome);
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
        return translating(() -> lookups.find(destination, rows));
    }

    @Override
    public long count(Destination destination, List<IndexSweep.Span> spans) {
        return translating(() -> lookups.count(destination, spans));
    }

    @Override
    public void scan(IndexSweep purge, Consumer<List<StoredDocument>> pages) {
        translating(() -> lookups.scan(purge, pages));
    }

    /** Turns the client's exception into the one that the writers know, since they do not depend on the client. */
    private static <T> T translating(Supplier<T> requests) {
        try {
            return requests.get();
        } catch (SearchException e) {
            throw new RequestFailedException(BulkItemClassifier.ofFailure(e));
        }
    }

    private static @Nullable Need needOf(BulkAction action) {
        return action.write() == null ? null : Need.of(action.address().index(), action.write());
    }

    private WriteOutcome prepare(Need need, BulkAction first) {
        try {
            indices.prepare(need, first);
            return WriteOutcome.DONE;
        } catch (RequestFailedException setback) {
            return setback.outcome();
        } catch (SearchException e) {
            return BulkItemClassifier.ofFailure(e);
        }
    }

    /** A failure may mean that the index was replaced, and then the document is not to blame. */
    private List<WriteOutcome> write(List<BulkAction> actions, BooleanSupplier isOwned) {
        long sentAt = System.nanoTime();
        List<WriteOutcome> outcomes = send(actions, isOwned);
        Map<Need, Boolean> changed = new HashMap<>();
        List<BulkAction> applied = new ArrayList<>(actions.size());
        for (int i = 0; i < outcomes.size(); i++) {
            BulkAction action = actions.get(i);
            Need need = outcomes.get(i).isSettled() ? null : needOf(action);
            if (need != null && changed.computeIfAbsent(need, unused -> indices.changedSince(sentAt, need))) {
                outcomes.set(i, new WriteOutcome(Verdict.RETRY, "Index " + need.name() + " has changed."));
            } else if (need == null && action.write() != null) {
                applied.add(action);
            }
        }
        List<BulkAction> leftovers = aliases.leftovers(applied);
        if (!leftovers.isEmpty()) {
            RequestFailedException.throwUnlessSettled(send(leftovers, isOwned));
        }
        return outcomes;
    }

    private List<WriteOutcome> send(List<BulkAction> actions, BooleanSupplier isOwned) {
        long start = System.nanoTime();
        BulkBody bulk = new BulkBody(actions, spares::take, indices::fieldNames);
        Optional<BulkDeadline> deadline = lease.apply(indices.gcDeletes(actions));
        if (deadline.isEmpty()) {
            throw new RequestFailedException(
                    Verdict.RETRY, "Kafka has not confirmed lately that this task still owns its partitions.");
        } else if (!isOwned.getAsBoolean()) {
            throw new RequestFailedException(Verdict.RETRY, "A rebalance has taken some of these records away.");
        }
        SearchReply reply = client.bulk(
                bulk.bytes(),
                bulk.size(),
                deadline.get().nanos(),
                deadline.get().shardWait());
        tally.bulks.increment();
        tally.bulkNanos.add(System.nanoTime() - start);
        // Only a reply to each item shows that the client is no longer sending these bytes.
        if (reply.body().path("items").size() == actions.size()) {
            spares.giveBack(bulk.bytes());
        }
        if (reply.status() != 413 || actions.size() == 1) {
            return outcomes(actions, reply);
        }
        List<WriteOutcome> outcomes = send(actions.subList(0, actions.size() / 2), isOwned);
        outcomes.addAll(send(actions.subList(actions.size() / 2, actions.size()), isOwned));
        return outcomes;
    }

    static List<WriteOutcome> outcomes(List<BulkAction> actions, SearchReply reply) {
        List<WriteOutcome> outcomes = new ArrayList<>(actions.size());
        JsonNode items = reply.body().path("items");
        if (reply.status() == 413) {
            outcomes.add(BulkItemClassifier.ofTooLarge(actions.get(0)));
        } else if (!reply.ok() || !items.isArray() || items.size() != actions.size()) {
            throw BulkItemClassifier.ofBulk(reply);
        } else {
            JsonNode[] matched = BulkItems.match(actions, items);
            for (int i = 0; i < matched.length; i++) {
                outcomes.add(BulkItemClassifier.ofItem(actions.get(i), matched[i]));
            }
        }
        return outcomes;
    }
}
