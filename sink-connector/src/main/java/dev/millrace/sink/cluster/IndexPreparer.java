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
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WriteFence;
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

/**
 * Creates indices and extends their mappings before documents are written. An index is created empty and then extended,
 * so that the user's index templates come first. What it finds is trusted for 30 seconds.
 */
final class IndexPreparer {
    private static final Logger LOG = LoggerFactory.getLogger(IndexPreparer.class);
    private static final long TRUST_NANOS = Duration.ofSeconds(30).toNanos();
    private static final int MAX_REMEMBERED = 20_000;
    private static final int DEFAULT_FIELD_LIMIT = 1000;
    private static final int ATTEMPTS = 6;
    /** A bulk cannot be relied on to end in less time, so a shorter setting is raised to this. */
    private static final Duration SHORTEST_GC_DELETES = Duration.ofSeconds(5);
    /** A longer setting makes no difference, since the client's own time-outs come first. */
    private static final Duration LONGEST_GC_DELETES = Duration.ofDays(1);
    /** With this interval, changes are searchable within a second, even during a load. */
    private static final Map<String, String> REFRESH = Map.of("index.refresh_interval", "300ms");

    private final SearchClient client;
    private final SinkMetrics metrics;
    private final BoundedCache<String, IndexState> byName = new BoundedCache<>(MAX_REMEMBERED);
    private volatile boolean hasUnsigned = true;

    /** What some documents ask of the index or alias that they go to. */
    record Need(
            String name,
            DocumentShape shape,
            @Nullable String owner,
            @Nullable String joinField) {
        static Need of(String name, RowWrite write) {
            SinkDocument document = write.document();
            DocumentShape shape = document == null ? DocumentShape.UNKNOWN : document.shape();
            SinkDocument.Join join = document == null ? null : document.join();
            return new Need(name, shape, write.destination().owner(), join == null ? null : join.field());
        }
    }

    /** What is known of one index or alias. It is guarded by its own lock. */
    private static final class IndexState {
        final Map<Need, Long> checkedAt = new HashMap<>();
        final Set<String> warnings = new HashSet<>();
        final Map<String, IndexHandover> handoversByOwner = new HashMap<>();
        /** The field names in this index, for the shapes whose names depend on the index. */
        final Map<DocumentShape, FieldNameEscaper> names = Collections.synchronizedMap(new WeakHashMap<>());

        volatile Duration gcDeletes = SHORTEST_GC_DELETES;
        volatile String concrete = "";
        String uuid = "";
        /** When the index was last found changed, or was changed by us. */
        long changedAt = System.nanoTime();
    }

    IndexPreparer(SearchClient client, SinkMetrics metrics) {
        this.client = client;
        this.metrics = metrics;
    }

    /** Makes the index meet the need. {@code first} is the earliest action that has the need. */
    void prepare(Need need, BulkAction first) {
        IndexState index = index(need.name());
        synchronized (index) {
            Long checkedAt = index.checkedAt.get(need);
            if (checkedAt == null || System.nanoTime() - checkedAt > TRUST_NANOS) {
                ensure(need, index, seqOf(first));
            }
        }
    }

    /** Checks the index again. If it has changed since that time, what it rejected deserves another try. */
    boolean changedSince(long nanos, Need need) {
        IndexState index = index(need.name());
        synchronized (index) {
            ensure(need, index, 0); // These writes have already been let through.
            return index.changedAt - nanos > 0;
        }
    }

    /** Makes the next write check the index's owner again, since after a sweep another table may take the index over. */
    void distrust(String name) {
        IndexState index = index(name);
        synchronized (index) {
            index.checkedAt.clear();
        }
    }

    FieldNameEscaper fieldNames(String name, DocumentShape shape) {
        IndexState index = shape.namesDependOnIndex() ? byName.getIfPresent(name) : null;
        return index == null ? shape.names() : index.names.getOrDefault(shape, shape.names());
    }

    /** The shortest {@code gc_deletes} among the indices to which these actions write a versioned document. */
    Duration gcDeletes(List<BulkAction> actions) {
        Duration shortest = LONGEST_GC_DELETES;
        for (BulkAction action : actions) {
            if (action.document() != null && !action.version().isNone()) {
                IndexState index = byName.getIfPresent(action.address().index());
                Duration own = index == null ? SHORTEST_GC_DELETES : index.gcDeletes;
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
        return byName.get(name, unused -> new IndexState());
    }

    /** Creates or extends the index. Other tasks do the same at the same time, so after a refusal it looks again. */
    private void ensure(Need need, IndexState index, long seq) {
        index.checkedAt.values().removeIf(checkedAt -> System.nanoTime() - checkedAt > TRUST_NANOS);
        index.checkedAt.remove(need);
        for (int attempt = 1; ; attempt++) {
            JsonNode description = describe(need.name(), index);
            boolean replay = false;
            if (description != null) {
                readGcDeletes(index, description);
                replay = isReplayOfFormerOwner(need, index, description, seq);
            }
            Need wanted = replay ? new Need(need.name(), need.shape(), null, need.joinField()) : need;
            SearchReply reply = description == null ? create(need.name()) : extend(wanted, index, description);
            if (reply == null) {
                if (!replay) {
                    index.checkedAt.put(need, System.nanoTime());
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

    private void readGcDeletes(IndexState index, JsonNode description) {
        Duration setting =
                GcDeletes.parse(description.at("/settings/index/gc_deletes").asText());
        if (setting.compareTo(SHORTEST_GC_DELETES) < 0) {
            setting = SHORTEST_GC_DELETES;
            String raised = raise(index, GcDeletes.SETTING, setting.toSeconds() + "s");
            LOG.warn("The sink had to {}. With less, a slow write could bring a deleted row back.", raised);
        }
        index.gcDeletes = setting;
    }

    /** Raises a setting of the index, and returns a description of that. */
    private String raise(IndexState index, String setting, Object value) {
        String action = "raise " + setting + " of " + index.concrete + " to " + value;
        client.send("PUT", path(index.concrete, "_settings"), Map.of(), Map.of(setting, value))
                .require(action, "acknowledged");
        return action;
    }

    /**
     * Throws until a table that was renamed in letter case may have its index. Returns true for records of the old name
     * that come again after that, as they do when the sink's offsets are reset. Such records do no harm, since they
     * have lower versions and their sweep follows.
     */
    private boolean isReplayOfFormerOwner(Need need, IndexState index, JsonNode description, long seq) {
        List<String> owners = OriginMapping.owners(description.at("/mappings/properties/" + OriginField.NAME));
        String table = need.owner();
        if (table == null || owners.isEmpty()) {
            return false;
        }
        String owner = owners.get(owners.size() - 1);
        index.checkedAt.keySet().removeIf(met -> met.owner != null && !met.owner.equals(owner));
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
        Map<String, String> briefly = Map.of("timeout", WriteFence.LONGEST_SHARD_WAIT.toMillis() + "ms");
        SearchReply reply = client.send("PUT", path(name), briefly, null);
        if (reply.ok()) {
            // A template's interval stays, and so does the default where a service allows none so short.
            client.send("PUT", path(name, "_settings"), Map.of("preserve_existing", "true"), REFRESH);
        }
        return reply;
    }

    /** Returns the description of the index that takes writes to this name, or null if there is none. */
    private @Nullable JsonNode describe(String name, IndexState index) {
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
                String uuid = description.at("/settings/index/uuid").asText();
                identify(name, index, member.getKey(), uuid);
                return description;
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

    /** Asks for the fields that the mapping lacks. Returns the reply, or null if nothing is missing. */
    private @Nullable SearchReply extend(Need need, IndexState index, JsonNode description) {
        JsonNode mapping = description.path("mappings");
        DocumentShape shape = need.shape();
        if (shape.namesDependOnIndex()) {
            // An index without a mapping does not list its metadata fields, so it first gets only the origin.
            boolean isUnmapped = mapping.path("properties").isEmpty();
            shape = isUnmapped ? DocumentShape.UNKNOWN : shape.in(mapping, metadataFields(index));
            index.names.put(need.shape(), shape.names());
        }
        MappingUpdate update = new MappingUpdate(mapping, shape, need.owner(), hasUnsigned);
        if (!update.errors().isEmpty()) {
            throw unwritable(need.name(), String.join(" ", update.errors()));
        }
        update.warnings().stream()
                .filter(index.warnings::add)
                .forEach(warning -> LOG.warn("Index {}: {}", need.name(), warning));
        JsonNode request = update.request();
        if (request == null) {
            if (need.joinField() != null
                    && !mapping.path("properties").path(need.joinField()).has("relations")) {
                throw unwritable(
                        need.name(), "Map " + need.joinField() + " as a join field, there or in mapping.overrides.");
            }
            return null;
        }
        JsonNode limit = description.at("/settings/index/mapping/total_fields/limit");
        if (update.size() > DEFAULT_FIELD_LIMIT && limit.isMissingNode()) {
            raise(index, "index.mapping.total_fields.limit", 2 * update.size());
        }
        return client.send("PUT", path(index.concrete, "_mapping"), Map.of(), request);
    }

    /** The names that the server keeps for itself. They differ with its version and its plugins. */
    private Set<String> metadataFields(IndexState index) {
        SearchReply reply = client.send("GET", path(index.concrete, "_mapping", "field", "_*"), Map.of(), null);
        return reply.require("list the fields of " + index.concrete, index.concrete)
                .path("mappings")
                .propertyStream()
                .filter(field -> field.getValue().findValue("type") == null)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    static RequestFailedException unwritable(String name, String why) {
        return new RequestFailedException(
                WriteOutcome.ofOneIndex(Verdict.STOP, "Index " + name + " cannot be written. " + why));
    }
}
