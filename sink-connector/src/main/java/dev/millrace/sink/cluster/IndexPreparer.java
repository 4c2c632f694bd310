package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.BoundedCache;
import dev.millrace.elasticsearch.GcDeletes;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.FieldNameEscaper;
import dev.millrace.sink.mapping.MappingUpdate;
import dev.millrace.sink.mapping.OriginMapping;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes indices ready for documents. An index is created empty and then extended, so that templates come first. */
final class IndexPreparer {
    private static final Logger LOG = LoggerFactory.getLogger(IndexPreparer.class);
    private static final long TRUST_NANOS = Duration.ofSeconds(30).toNanos();
    private static final int MAX_REMEMBERED = 20_000;
    private static final int DEFAULT_FIELD_LIMIT = 1000;
    private static final int ATTEMPTS = 6;
    /** No bulk can be relied on to end in less time. */
    private static final Duration SHORTEST_GC_DELETES = Duration.ofSeconds(5);
    /** More makes no difference, since the client's own time-outs come first. */
    private static final Duration LONGEST_GC_DELETES = Duration.ofDays(1);
    /** Short enough that changes are searchable within a second, even beside a load. */
    private static final Map<String, String> REFRESH = Map.of("index.refresh_interval", "300ms");

    private final SearchClient client;
    private final SinkCounters tally;
    private final BoundedCache<String, Index> byName = new BoundedCache<>(MAX_REMEMBERED);
    private volatile boolean hasUnsigned = true;

    /** What some documents ask of the index or alias that they go to. */
    record Need(
            String name,
            DocumentShape shape,
            @Nullable String owner,
            @Nullable String joinField) {
        static Need of(String name, RowWrite write) {
            SinkDocument document = write.document();
            return new Need(
                    name,
                    document == null ? DocumentShape.UNKNOWN : document.shape(),
                    write.destination().owner(),
                    document == null || document.join() == null
                            ? null
                            : document.join().field());
        }
    }

    /** What is known of one name. Guarded by its own lock. */
    private static final class Index {
        final Map<Need, Long> metAt = new HashMap<>();
        final Set<String> warnings = new HashSet<>();
        final Map<String, IndexHandover> handoversByOwner = new HashMap<>();
        /** For the shapes whose field names depend on the index. */
        final Map<DocumentShape, FieldNameEscaper> names = Collections.synchronizedMap(new WeakHashMap<>());

        volatile Duration gcDeletes = SHORTEST_GC_DELETES;
        volatile String concrete = "";
        String uuid = "";
        /** When the index was last found changed, or was changed by us. */
        long changedAt = System.nanoTime();
    }

    IndexPreparer(SearchClient client, SinkCounters tally) {
        this.client = client;
        this.tally = tally;
    }

    /** {@code first} is the earliest action that has this need. */
    void prepare(Need need, BulkAction first) {
        Index index = index(need);
        synchronized (index) {
            Long metAt = index.metAt.get(need);
            if (metAt == null || System.nanoTime() - metAt > TRUST_NANOS) {
                meet(need, index, seqOf(first));
            }
        }
    }

    /** Looks again. True if the index was not ready at that time, so that what it rejected deserves another try. */
    boolean changedSince(long nanos, Need need) {
        Index index = index(need);
        synchronized (index) {
            meet(need, index, 0); // These writes have already been let through.
            return index.changedAt - nanos > 0;
        }
    }

    FieldNameEscaper fieldNames(String name, DocumentShape shape) {
        Index index = shape.namesDependOnIndex() ? byName.getIfPresent(name) : null;
        return index == null ? shape.names() : index.names.getOrDefault(shape, shape.names());
    }

    /** The shortest {@code gc_deletes} that these actions rely on. Only a document with a version does. */
    Duration gcDeletes(List<BulkAction> actions) {
        Duration shortest = LONGEST_GC_DELETES;
        for (BulkAction action : actions) {
            if (action.document() != null && action.version().rule() != ExternalVersion.Rule.ANY) {
                Index index = byName.getIfPresent(action.address().index());
                Duration own = index == null ? SHORTEST_GC_DELETES : index.gcDeletes;
                shortest = own.compareTo(shortest) < 0 ? own : shortest;
            }
        }
        return shortest;
    }

    /** False for an alias, and for a name that was not looked at yet. */
    boolean isConcrete(String name) {
        Index index = byName.getIfPresent(name);
        return index != null && index.concrete.equals(name);
    }

    static boolean takesWrites(String name, JsonNode members, String member) {
        return members.path(member)
                .path("aliases")
                .path(name)
                .path("is_write_index")
                .asBoolean(members.size() == 1);
    }

    /** A delete without a version has no seq, and counts as the latest. */
    private static long seqOf(BulkAction action) {
        SinkDocument document = action.document();
        if (document != null) {
            return document.seq();
        }
        return action.version().rule() == ExternalVersion.Rule.ANY
                ? Long.MAX_VALUE
                : action.version().number();
    }

    private Index index(Need need) {
        return byName.get(need.name(), unused -> new Index());
    }

    /** Other tasks do the same at the same time, so a refusal counts only if a fresh look does not explain it. */
    private void meet(Need need, Index index, long seq) {
        index.metAt.values().removeIf(metAt -> System.nanoTime() - metAt > TRUST_NANOS);
        index.metAt.remove(need);
        for (int attempt = 1; ; attempt++) {
            JsonNode description = describe(need.name(), index);
            boolean replay = false;
            if (description != null) {
                readGcDeletes(index, description);
                replay = isReplayOfFormerOwner(need, index, description, seq);
            }
            SearchReply reply = description == null
                    ? create(need.name())
                    : extend(
                            replay ? new Need(need.name(), need.shape(), null, need.joinField()) : need,
                            index,
                            description);
            if (reply == null) {
                if (!replay) {
                    index.metAt.put(need, System.nanoTime());
                }
                return;
            }
            index.changedAt = System.nanoTime();
            if (MappingUpdate.blamesUnsigned(reply.error().path("reason").asText())) {
                hasUnsigned = false;
            }
            if (attempt == ATTEMPTS || !(reply.ok() || reply.status() == 400)) {
                throw reply.failure((description == null ? "create " : "extend the mapping of ") + need.name());
            }
        }
    }

    private void readGcDeletes(Index index, JsonNode description) {
        Duration held =
                GcDeletes.parse(description.at("/settings/index/gc_deletes").asText());
        if (held.compareTo(SHORTEST_GC_DELETES) < 0) {
            held = SHORTEST_GC_DELETES;
            String raised = held.toSeconds() + "s";
            SearchReply reply =
                    client.send("PUT", path(index.concrete, "_settings"), Map.of(), Map.of(GcDeletes.SETTING, raised));
            reply.require("raise " + GcDeletes.SETTING + " of " + index.concrete + " to " + raised, "acknowledged");
            LOG.warn(
                    "Index {}: {} was raised to {}. With less, a slow write could bring a deleted row back.",
                    index.concrete,
                    GcDeletes.SETTING,
                    raised);
        }
        index.gcDeletes = held;
    }

    /**
     * Lets a table that was renamed in letter case wait for its index. Records of the old name may come again after
     * that, when the sink's offsets are reset. They do no harm, since they have lower versions and their sweep follows.
     */
    private boolean isReplayOfFormerOwner(Need need, Index index, JsonNode description, long seq) {
        List<String> owners = OriginMapping.owners(description.at("/mappings/properties/" + OriginField.NAME));
        String table = need.owner();
        if (table == null || owners.isEmpty()) {
            return false;
        }
        String owner = owners.get(owners.size() - 1);
        index.metAt.keySet().removeIf(met -> met.owner() != null && !met.owner().equals(owner));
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

    private SearchReply create(String name) {
        Map<String, String> briefly = Map.of("timeout", BulkDeadline.LONGEST_SHARD_WAIT.toMillis() + "ms");
        SearchReply reply = client.send("PUT", path(name), briefly, null);
        if (reply.ok()) {
            // A template's interval stays, and so does the default where a service allows none so short.
            client.send("PUT", path(name, "_settings"), Map.of("preserve_existing", "true"), REFRESH);
        }
        return reply;
    }

    /** The index that takes writes to this name, or null if there is none. */
    private @Nullable JsonNode describe(String name, Index index) {
        SearchReply reply = client.send("GET", path(name), Map.of(), null);
        if (reply.meansNoIndex()) {
            identify(name, index, name, "");
            return null;
        }
        if (!reply.ok() || reply.body().findValue("settings") == null) {
            throw reply.failure("describe " + name);
        }
        for (Map.Entry<String, JsonNode> member : reply.body().properties()) {
            JsonNode description = member.getValue();
            if (!description.has("data_stream") && takesWrites(name, reply.body(), member.getKey())) {
                identify(
                        name,
                        index,
                        member.getKey(),
                        description.at("/settings/index/uuid").asText());
                return description;
            }
        }
        throw unfit(
                name,
                "It is a data stream, or an alias without a write index. Write to an index, or to an alias that has one.");
    }

    private void identify(String name, Index index, String concrete, String uuid) {
        if (uuid.equals(index.uuid)) {
            return;
        }
        if (!index.uuid.isEmpty() && (concrete.equals(index.concrete) || concrete.equals(name))) {
            tally.indicesLost.increment();
            LOG.error(
                    "Index {} was deleted while the sink wrote to it. It comes back with its mapping but without"
                            + " its earlier documents: re-read its tables.",
                    name);
        }
        index.concrete = concrete;
        index.uuid = uuid;
        index.changedAt = System.nanoTime();
        index.metAt.clear();
    }

    /** Null if nothing is missing. */
    private @Nullable SearchReply extend(Need need, Index index, JsonNode description) {
        JsonNode mapping = description.path("mappings");
        DocumentShape shape = need.shape();
        if (shape.namesDependOnIndex()) {
            // An index without a mapping does not list its metadata fields, so it first gets only the origin.
            shape = mapping.path("properties").isEmpty()
                    ? DocumentShape.UNKNOWN
                    : shape.in(mapping, metadataFields(index));
            index.names.put(need.shape(), shape.names());
        }
        MappingUpdate extension = new MappingUpdate(mapping, shape, need.owner(), hasUnsigned);
        if (!extension.errors().isEmpty()) {
            throw unfit(need.name(), String.join(" ", extension.errors()));
        }
        extension.warnings().stream()
                .filter(index.warnings::add)
                .forEach(warning -> LOG.warn("Index {}: {}", need.name(), warning));
        JsonNode request = extension.request();
        if (request == null) {
            if (need.joinField() != null
                    && !mapping.path("properties").path(need.joinField()).has("relations")) {
                throw unfit(
                        need.name(), "Map " + need.joinField() + " as a join field, there or in mapping.overrides.");
            }
            return null;
        }
        JsonNode limit = description.at("/settings/index/mapping/total_fields/limit");
        if (extension.size() > DEFAULT_FIELD_LIMIT && limit.isMissingNode()) {
            Map<String, Integer> raised = Map.of("index.mapping.total_fields.limit", 2 * extension.size());
            SearchReply reply = client.send("PUT", path(index.concrete, "_settings"), Map.of(), raised);
            reply.require("raise the field limit of " + need.name(), "acknowledged");
        }
        return client.send("PUT", path(index.concrete, "_mapping"), Map.of(), request);
    }

    /** The names that the server keeps for itself. They differ with its version and its plugins. */
    private Set<String> metadataFields(Index index) {
        SearchReply reply = client.send("GET", path(index.concrete, "_mapping", "field", "_*"), Map.of(), null);
        return reply.require("list the fields of " + index.concrete, index.concrete)
                .path("mappings")
                .propertyStream()
                .filter(field -> field.getValue().findValue("type") == null)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    static RequestFailedException unfit(String name, String why) {
        return new RequestFailedException(
                new WriteOutcome(Verdict.STOP, "Index " + name + " cannot be written. " + why).ofOneIndex(true));
    }
}
