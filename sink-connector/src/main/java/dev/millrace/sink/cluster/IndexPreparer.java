package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.BoundedCache;
import dev.millrace.elasticsearch.GcDeletes;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.FieldNameEscaper;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.OriginMapping;
import dev.millrace.sink.rebuild.IndexAdmin;
import dev.millrace.sink.rebuild.IndexGenerations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates indices and has them follow their definitions before documents are written. An index is created without
 * fields and then extended, so that the user's index templates come first. What it finds is trusted for 30 seconds.
 */
final class IndexPreparer {
    private static final Logger LOG = LoggerFactory.getLogger(IndexPreparer.class);
    private static final long TRUST_NANOS = Duration.ofSeconds(30).toNanos();
    private static final int MAX_REMEMBERED = 20_000;
    private static final int ATTEMPTS = 10;
    /** A longer setting makes no difference, since the client's own time-outs come first. */
    private static final Duration LONGEST_GC_DELETES = Duration.ofDays(1);

    private final SearchClient client;
    private final SinkMetrics metrics;
    private final BoundedCache<String, IndexState> byName = new BoundedCache<>(MAX_REMEMBERED);
    private final IndexAdmin admin;
    private final MappingExtender extender;
    private final DefinitionFollower follower;
    private final RebuildWatcher rebuilds;

    IndexPreparer(SearchClient client, SinkMetrics metrics, RebuildWatcher rebuilds) {
        this.client = client;
        this.metrics = metrics;
        this.rebuilds = rebuilds;
        admin = new IndexAdmin(client);
        extender = new MappingExtender(client);
        follower = new DefinitionFollower(admin, extender);
    }

    /** Makes the index meet the need. {@code first} is the earliest action that has the need. */
    void prepare(IndexNeed need, BulkAction first) {
        IndexState index = index(need.name());
        synchronized (index) {
            Long checkedAt = index.checkedAt.get(need);
            if (checkedAt == null || System.nanoTime() - checkedAt > TRUST_NANOS) {
                ensure(need, index, seqOf(first), seqOf(first));
            }
        }
    }

    /** Checks the index again. If it has changed since that time, what it rejected deserves another try. */
    boolean changedSince(long nanos, IndexNeed need, BulkAction action) {
        IndexState index = index(need.name());
        synchronized (index) {
            ensure(need, index, seqOf(action), 0); // These writes have already been let through to the owner's index.
            return index.changedAt - nanos > 0;
        }
    }

    /** Checks an index against the settings alone, unless a record has come, whose columns show more. */
    void examineDeclared(IndexNeed need) {
        IndexState index = index(need.name());
        synchronized (index) {
            if (index.checkedAt.keySet().stream()
                    .noneMatch(met -> met.destination().equals(need.destination())
                            && Objects.equals(
                                    met.shape().definition(), need.shape().definition()))) {
                examine(need, 0);
            }
        }
    }

    /** Checks an index although no record is due for it. */
    private void examine(IndexNeed need, long seq) {
        IndexState index = index(need.name());
        synchronized (index) {
            ensure(need.withoutOwner(), index, seq, 0);
        }
    }

    /** Makes the next write check the index's owner again, since after a sweep another table may take the index over. */
    void distrust(String name) {
        IndexState index = index(name);
        synchronized (index) {
            index.checkedAt.clear();
        }
    }

    RefreshSchedule refreshes(String name) {
        return index(name).refreshes;
    }

    FieldNameEscaper fieldNames(String name, DocumentShape shape) {
        IndexState index = shape.namesDependOnIndex() ? byName.getIfPresent(name) : null;
        return index == null ? shape.names() : index.names.getOrDefault(shape, shape.names());
    }

    Set<String> columns(String name) {
        IndexState index = byName.getIfPresent(name);
        return index == null ? Set.of() : index.columns;
    }

    long revision(String name) {
        IndexState index = byName.getIfPresent(name);
        return index == null ? 0 : index.revision;
    }

    /** A rebuild knows a pass by its writes, and an alias that rolls over gets each row into its newest index. */
    boolean needsEveryWrite(String name) {
        IndexState index = byName.getIfPresent(name);
        return index == null || index.revision != 0 || !index.isAlone;
    }

    IndexState.@Nullable Successor successor(String name) {
        IndexState index = byName.getIfPresent(name);
        return index == null ? null : index.successor;
    }

    /** A search names the index behind an alias. For a generation this gives the alias, which stays right through a swap. */
    String servedName(String concrete) {
        String name = IndexGenerations.servedBy(concrete);
        IndexState index = byName.getIfPresent(name);
        return index != null && index.isAlone && index.concrete.equals(concrete) ? name : concrete;
    }

    /** The shortest {@code gc_deletes} among the indices to which these actions write a versioned document. */
    Duration gcDeletes(List<BulkAction> actions) {
        Duration shortest = LONGEST_GC_DELETES;
        for (BulkAction action : actions) {
            if ((action.write() != null || action.removes() != null)
                    && !action.isDelete()
                    && !action.version().isNone()) {
                IndexState index = byName.getIfPresent(action.address().index());
                Duration own = index == null ? IndexState.SHORTEST_GC_DELETES : index.gcDeletes;
                shortest = own.compareTo(shortest) < 0 ? own : shortest;
            }
        }
        return shortest;
    }

    /** Returns false for an alias, and for a name that has not been checked yet. */
    boolean isConcrete(String name) {
        IndexState index = byName.getIfPresent(name);
        return index != null && index.concrete.equals(name);
    }

    static boolean takesWrites(String name, JsonNode members, String member) {
        JsonNode alias = members.path(member).path("aliases").path(name);
        return alias.path("is_write_index").asBoolean(members.size() == 1);
    }

    /** A delete without a version has no seq, and counts as the latest. */
    private static long seqOf(BulkAction action) {
        SinkDocument document = action.document();
        if (document != null) {
            return document.seq();
        }
        return action.version().isNone() ? Long.MAX_VALUE : action.version().number();
    }

    private IndexState index(String name) {
        return byName.get(name, unused -> new IndexState(new RefreshSchedule(client, name)));
    }

    /**
     * Creates or changes the index. Other tasks do the same at the same time, so after each step it looks again.
     * {@code claimSeq} is the seq with which the table claims an index that another one owns.
     */
    private void ensure(IndexNeed need, IndexState index, long seq, long claimSeq) {
        index.checkedAt.values().removeIf(checkedAt -> System.nanoTime() - checkedAt > TRUST_NANOS);
        index.checkedAt.remove(need);
        index.topics.add(need.topic());
        for (int attempt = 1; ; attempt++) {
            IndexGenerations found = describe(need.name(), index);
            SearchReply reply;
            if (found == null) {
                reply = create(need);
            } else {
                readGcDeletes(index, found.live());
                boolean isReplay = isReplayOfFormerOwner(need, index, found.live(), claimSeq);
                DefinitionFollower.Step step =
                        follower.step(isReplay ? need.withoutOwner() : need, seq, found, index, this::index);
                if (index.isUnsettled || !index.misfits.isEmpty()) {
                    rebuilds.watch(need.name(), index, () -> examine(need, seq));
                }
                if (step.isDone()) {
                    if (!isReplay && !step.isOutdated()) {
                        index.checkedAt.put(need, System.nanoTime());
                    }
                    return;
                }
                reply = step.reply();
            }
            index.changedAt = System.nanoTime();
            if (reply != null && !reply.ok() && (attempt >= ATTEMPTS || reply.status() != 400)) {
                throw reply.failure((found == null ? "create " : "extend the mapping of ") + need.name());
            } else if (attempt > ATTEMPTS) {
                throw new RequestFailedException(
                        WriteOutcome.ofOneIndex(Verdict.RETRY, "Index " + need.name() + " keeps changing."));
            }
        }
    }

    private void readGcDeletes(IndexState index, IndexDescription live) {
        Duration setting = GcDeletes.parse(live.setting(GcDeletes.SETTING).asText());
        if (setting.compareTo(IndexState.SHORTEST_GC_DELETES) < 0) {
            setting = IndexState.SHORTEST_GC_DELETES;
            String raised = extender.raise(live, GcDeletes.SETTING, setting.toSeconds() + "s");
            LOG.warn("The sink had to {}. With less, a slow write could bring a deleted row back.", raised);
        }
        index.gcDeletes = setting;
    }

    /**
     * Throws until a table that was renamed in letter case may have its index. Returns true for records of the old name
     * that come again after that, as they do when the sink's offsets are reset. Such records do no harm, since they
     * have lower versions and their sweep follows.
     */
    private boolean isReplayOfFormerOwner(IndexNeed need, IndexState index, IndexDescription live, long seq) {
        List<String> owners = OriginMapping.owners(live.fields().path(OriginField.NAME));
        String table = need.owner();
        if (table == null || owners.isEmpty()) {
            return false;
        }
        String owner = owners.get(owners.size() - 1);
        index.checkedAt
                .keySet()
                .removeIf(met -> met.owner() != null && !met.owner().equals(owner));
        index.handoversByOwner.keySet().retainAll(Set.of(owner));
        if (table.equals(owner) || !table.equalsIgnoreCase(owner)) {
            return false;
        }
        IndexHandover handover =
                index.handoversByOwner.computeIfAbsent(owner, unused -> new IndexHandover(client, need.name(), owner));
        if (owners.contains(table) && handover.ownerCameAfter(seq)) {
            return true;
        }
        handover.requireVacated(table);
        return false;
    }

    private SearchReply create(IndexNeed need) {
        String name = need.name();
        IndexDefinition definition = need.shape().definition();
        Map<String, String> briefly = Map.of("timeout", WriteFence.LONGEST_SHARD_WAIT.toMillis() + "ms");
        boolean isDeclared = definition != null && definition.isDeclared();
        SearchReply reply = client.send(
                "PUT",
                path(name),
                briefly,
                definition != null && isDeclared ? Map.of("settings", definition.settings()) : null);
        if (reply.ok()) {
            index(name).refreshes.begin();
            if (isDeclared && need.destination().via() == null) {
                rebuilds.moveBehindAlias(name);
            }
        }
        return reply;
    }

    /** Describes the index that takes writes to this name. Returns null if there is none. */
    private @Nullable IndexGenerations describe(String name, IndexState index) {
        SearchReply reply = client.send("GET", path(name), IndexAdmin.FLAT, null);
        if (reply.meansNoIndex()) {
            identify(name, index, name, "");
            return null;
        }
        if (!reply.ok() || reply.body().findValue("settings") == null) {
            throw reply.failure("describe " + name);
        }
        for (Map.Entry<String, JsonNode> member : reply.body().properties()) {
            IndexDescription live = new IndexDescription(member.getKey(), member.getValue());
            if (!live.body().has("data_stream") && takesWrites(name, reply.body(), live.name())) {
                if (index.isRecreatedAs(live)) {
                    identify(name, index, live.name(), "");
                }
                identify(name, index, live.name(), live.uuid());
                IndexGenerations found =
                        IndexGenerations.around(admin, name, live, reply.body().size() == 1);
                index.observe(found);
                return found;
            }
        }
        throw unwritable(
                name,
                "It is a data stream, or an alias without a write index. Write to an index, or to an alias that has one.");
    }

    /** Notes which index is now behind the name, and reports it if the one before was deleted. */
    private void identify(String name, IndexState index, String concrete, String uuid) {
        if (uuid.equals(index.uuid)) {
            return;
        }
        if (!index.uuid.isEmpty() && (concrete.equals(index.concrete) || concrete.equals(name))) {
            metrics.add(SinkMetric.INDICES_LOST, 1);
            LOG.error(
                    "Index {} was deleted while the sink wrote to it. It comes back with its mapping but without"
                            + " its earlier documents: re-read its tables.",
                    name);
        }
        index.concrete = concrete;
        index.uuid = uuid;
        index.changedAt = System.nanoTime();
        index.checkedAt.clear();
    }

    static RequestFailedException unwritable(String name, String why) {
        return new RequestFailedException(
                WriteOutcome.ofOneIndex(Verdict.STOP, "Index " + name + " cannot be written. " + why));
    }
}
