package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.cluster.Indices.Need;
import dev.millrace.sink.flow.Action;
import dev.millrace.sink.flow.Address;
import dev.millrace.sink.flow.Copy;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.flow.Outcome;
import dev.millrace.sink.flow.Outcome.Verdict;
import dev.millrace.sink.flow.Purge;
import dev.millrace.sink.flow.Setback;
import dev.millrace.sink.flow.Store;
import dev.millrace.sink.flow.Tally;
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
import org.jspecify.annotations.Nullable;

/** The store that Elasticsearch or OpenSearch is. For any number of threads. */
public final class Cluster implements Store {
    private final Requests requests;
    private final Indices indices;
    private final Lookups lookups;
    private final Aliases aliases;
    private final Tally tally;
    private final Function<Duration, Optional<BulkDeadline>> lease;
    private final Spares spares = new Spares();

    public Cluster(SearchClient client, Tally tally) {
        this(client, tally, gcDeletes -> Optional.of(BulkDeadline.after(System.nanoTime(), gcDeletes)));
    }

    /** {@code lease} is asked at the last moment before each bulk, with the shortest gc_deletes of its indices. */
    public Cluster(SearchClient client, Tally tally, Function<Duration, Optional<BulkDeadline>> lease) {
        this.lease = lease;
        this.tally = tally;
        requests = new Requests(client);
        indices = new Indices(requests, tally);
        lookups = new Lookups(requests);
        aliases = new Aliases(requests, indices, lookups);
    }

    /** An index that is not ready holds up only its own actions. */
    @Override
    public List<Outcome> apply(List<Action> actions, BooleanSupplier isOwned) {
        Map<Need, Outcome> readiness = new HashMap<>();
        List<Outcome> outcomes = new ArrayList<>(actions.size());
        List<Action> ready = new ArrayList<>(actions.size());
        for (Action action : actions) {
            Need need = needOf(action);
            Outcome outcome =
                    need == null ? Outcome.DONE : readiness.computeIfAbsent(need, unused -> prepare(need, action));
            outcomes.add(outcome);
            if (outcome.isSettled()) {
                ready.add(action);
            }
        }
        Iterator<Outcome> sent = ready.isEmpty()
                ? Collections.emptyIterator()
                : write(ready, isOwned).iterator();
        outcomes.replaceAll(outcome -> outcome.isSettled() ? sent.next() : outcome);
        return outcomes;
    }

    @Override
    public Map<Address, Copy> get(Collection<Address> addresses) {
        return aliases.get(addresses);
    }

    @Override
    public void refresh(String pattern) {
        lookups.refresh(pattern);
    }

    @Override
    public List<Copy> find(Destination destination, Collection<String> rows) {
        return lookups.find(destination, rows);
    }

    @Override
    public long count(Destination destination, List<Purge.Span> spans) {
        return lookups.count(destination, spans);
    }

    @Override
    public void scan(Purge purge, Consumer<List<Copy>> pages) {
        lookups.scan(purge, pages);
    }

    private static @Nullable Need needOf(Action action) {
        return action.write() == null ? null : Need.of(action.address().index(), action.write());
    }

    private Outcome prepare(Need need, Action first) {
        try {
            indices.prepare(need, first);
            return Outcome.DONE;
        } catch (Setback setback) {
            return setback.outcome();
        }
    }

    /** A failure may mean that the index was replaced, and then the document is not to blame. */
    private List<Outcome> write(List<Action> actions, BooleanSupplier isOwned) {
        long sentAt = System.nanoTime();
        List<Outcome> outcomes = send(actions, isOwned);
        Map<Need, Boolean> changed = new HashMap<>();
        List<Action> applied = new ArrayList<>(actions.size());
        for (int i = 0; i < outcomes.size(); i++) {
            Action action = actions.get(i);
            Need need = outcomes.get(i).isSettled() ? null : needOf(action);
            if (need != null && changed.computeIfAbsent(need, unused -> indices.changedSince(sentAt, need))) {
                outcomes.set(i, new Outcome(Verdict.RETRY, "Index " + need.name() + " has changed."));
            } else if (need == null && action.write() != null) {
                applied.add(action);
            }
        }
        List<Action> leftovers = aliases.leftovers(applied);
        if (!leftovers.isEmpty()) {
            Setback.throwUnlessSettled(send(leftovers, isOwned));
        }
        return outcomes;
    }

    private List<Outcome> send(List<Action> actions, BooleanSupplier isOwned) {
        long start = System.nanoTime();
        Bulk bulk = new Bulk(actions, spares::take, indices::fieldNames);
        Optional<BulkDeadline> deadline = lease.apply(indices.gcDeletes(actions));
        if (deadline.isEmpty()) {
            throw new Setback(
                    Verdict.RETRY, "Kafka has not confirmed lately that this task still owns its partitions.");
        } else if (!isOwned.getAsBoolean()) {
            throw new Setback(Verdict.RETRY, "A rebalance has taken some of these records away.");
        }
        Reply reply = requests.bulk(bulk, deadline.get());
        tally.bulks.increment();
        tally.bulkNanos.add(System.nanoTime() - start);
        // Only a reply to each item shows that the client is no longer sending these bytes.
        if (reply.body().path("items").size() == actions.size()) {
            spares.giveBack(bulk.bytes());
        }
        if (reply.status() != 413 || actions.size() == 1) {
            return outcomes(actions, reply);
        }
        List<Outcome> outcomes = send(actions.subList(0, actions.size() / 2), isOwned);
        outcomes.addAll(send(actions.subList(actions.size() / 2, actions.size()), isOwned));
        return outcomes;
    }

    static List<Outcome> outcomes(List<Action> actions, Reply reply) {
        List<Outcome> outcomes = new ArrayList<>(actions.size());
        JsonNode items = reply.body().path("items");
        if (reply.status() == 413) {
            outcomes.add(Triage.ofTooLarge(actions.get(0)));
        } else if (!reply.ok() || !items.isArray() || items.size() != actions.size()) {
            throw Triage.ofBulk(reply);
        } else {
            JsonNode[] matched = Items.match(actions, items);
            for (int i = 0; i < matched.length; i++) {
                outcomes.add(Triage.ofItem(actions.get(i), matched[i]));
            }
        }
        return outcomes;
    }
}
