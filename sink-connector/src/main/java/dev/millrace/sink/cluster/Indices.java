package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.sink.flow.Document;
import dev.millrace.sink.flow.Outcome.Verdict;
import dev.millrace.sink.flow.Setback;
import dev.millrace.sink.flow.Tally;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.mapping.Extension;
import dev.millrace.sink.mapping.Shape;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes indices ready for documents. An index is created empty and then extended, so that templates come first. */
final class Indices {
    private static final Logger LOG = LoggerFactory.getLogger(Indices.class);
    private static final long TRUST_NANOS = Duration.ofSeconds(30).toNanos();
    private static final int MAX_REMEMBERED = 20_000;
    private static final int DEFAULT_FIELD_LIMIT = 1000;
    private static final int ATTEMPTS = 4;
    /** Short enough that changes are searchable within a second, even beside a load. */
    private static final Map<String, String> REFRESH = Map.of("index.refresh_interval", "300ms");

    private final Requests requests;
    private final Tally tally;
    private final Map<String, Index> byName = new ConcurrentHashMap<>();
    private volatile boolean hasUnsigned = true;

    /** What some documents ask of the index or alias that they go to. */
    record Need(
            String name,
            Shape shape,
            @Nullable String owner,
            @Nullable String joinField) {
        static Need of(String name, Write write) {
            Document document = write.document();
            return new Need(
                    name,
                    document == null ? Shape.UNKNOWN : document.shape(),
                    write.destination().shared() ? null : write.destination().table(),
                    document == null || document.join() == null
                            ? null
                            : document.join().field());
        }
    }

    /** What is known of one name. Guarded by its own lock. */
    private static final class Index {
        final Map<Need, Long> metAt = new HashMap<>();
        final Set<String> warnings = new HashSet<>();
        volatile String concrete = "";
        String uuid = "";
        /** When the index was last found changed, or was changed by us. */
        long changedAt = System.nanoTime();
    }

    Indices(Requests requests, Tally tally) {
        this.requests = requests;
        this.tally = tally;
    }

    void prepare(Need need) {
        Index index = index(need);
        synchronized (index) {
            Long metAt = index.metAt.get(need);
            if (metAt == null || System.nanoTime() - metAt > TRUST_NANOS) {
                meet(need, index);
            }
        }
    }

    /** Looks again. True if the index was not ready at that time, so that what it rejected deserves another try. */
    boolean changedSince(long nanos, Need need) {
        Index index = index(need);
        synchronized (index) {
            meet(need, index);
            return index.changedAt - nanos > 0;
        }
    }

    /** False for an alias, and for a name that was not looked at yet. */
    boolean isConcrete(String name) {
        Index index = byName.get(name);
        return index != null && index.concrete.equals(name);
    }

    static boolean takesWrites(String name, JsonNode members, String member) {
        return members.path(member)
                .path("aliases")
                .path(name)
                .path("is_write_index")
                .asBoolean(members.size() == 1);
    }

    private Index index(Need need) {
        if (byName.size() > MAX_REMEMBERED) {
            byName.clear();
        }
        return byName.computeIfAbsent(need.name(), unused -> new Index());
    }

    /** Other tasks do the same at the same time, so a refusal counts only if a fresh look does not explain it. */
    private void meet(Need need, Index index) {
        index.metAt.values().removeIf(metAt -> System.nanoTime() - metAt > TRUST_NANOS);
        index.metAt.remove(need);
        for (int attempt = 1; ; attempt++) {
            JsonNode description = describe(need.name(), index);
            Reply reply = description == null ? create(need.name()) : extend(need, index, description);
            if (reply == null) {
                index.metAt.put(need, System.nanoTime());
                return;
            }
            index.changedAt = System.nanoTime();
            if (Extension.blamesUnsigned(reply.error().path("reason").asText())) {
                hasUnsigned = false;
            }
            if (attempt == ATTEMPTS || !(reply.ok() || reply.status() == 400)) {
                throw Triage.ofRequest(
                        (description == null ? "create " : "extend the mapping of ") + need.name(), reply);
            }
        }
    }

    private Reply create(String name) {
        Reply reply = requests.send("PUT", path(name), Map.of(), null);
        if (reply.ok()) {
            // A template's interval stays, and so does the default where a service allows none so short.
            requests.send("PUT", path(name, "_settings"), Map.of("preserve_existing", "true"), REFRESH);
        }
        return reply;
    }

    /** The index that takes writes to this name, or null if there is none. */
    private @Nullable JsonNode describe(String name, Index index) {
        Reply reply = requests.send("GET", path(name), Map.of(), null);
        if (reply.meansNoIndex()) {
            identify(name, index, name, "");
            return null;
        }
        if (!reply.ok() || reply.body().findValue("settings") == null) {
            throw Triage.ofRequest("describe " + name, reply);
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
        throw new Setback(
                Verdict.STOP,
                name + " is a data stream, or an alias without a write index. Write to an index, or to an alias"
                        + " that has one.");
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
    private @Nullable Reply extend(Need need, Index index, JsonNode description) {
        JsonNode mapping = description.path("mappings");
        Extension extension = new Extension(mapping, need.shape(), need.owner(), hasUnsigned);
        if (!extension.errors().isEmpty()) {
            throw unfit(need, String.join(" ", extension.errors()));
        }
        extension.warnings().stream()
                .filter(index.warnings::add)
                .forEach(warning -> LOG.warn("Index {}: {}", need.name(), warning));
        JsonNode request = extension.request();
        if (request == null) {
            if (need.joinField() != null
                    && !mapping.path("properties").path(need.joinField()).has("relations")) {
                throw unfit(need, "Map " + need.joinField() + " as a join field, there or in mapping.overrides.");
            }
            return null;
        }
        JsonNode limit = description.at("/settings/index/mapping/total_fields/limit");
        if (extension.size() > DEFAULT_FIELD_LIMIT && limit.isMissingNode()) {
            Map<String, Integer> raised = Map.of("index.mapping.total_fields.limit", 2 * extension.size());
            Reply reply = requests.send("PUT", path(index.concrete, "_settings"), Map.of(), raised);
            Requests.expect(reply, "acknowledged", "raise the field limit of " + need.name());
        }
        return requests.send("PUT", path(index.concrete, "_mapping"), Map.of(), request);
    }

    private static Setback unfit(Need need, String why) {
        return new Setback(Verdict.STOP, "Index " + need.name() + " cannot be written. " + why);
    }
}
