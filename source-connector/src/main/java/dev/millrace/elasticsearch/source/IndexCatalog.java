package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.poll.engine.PolledServer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the cluster about the selected indices. */
final class IndexCatalog {
    private static final Logger LOG = LoggerFactory.getLogger(IndexCatalog.class);
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final Map<String, ?> MATCH_NONE = Map.of("match_none", Map.of());
    private static final long CLOCK_HOLDS_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final SourceCluster cluster;
    private final DocumentSelection selection;
    private Map<String, JsonNode> filters = Map.of();
    private boolean identityRefused;
    private long clockMillis;
    private long clockReadAt;

    IndexCatalog(SourceCluster cluster, DocumentSelection selection) {
        this.cluster = cluster;
        this.selection = selection;
    }

    /**
     * Lists the open indices that the expression leads to. Unlike other APIs, this one gives the filters of aliases.
     */
    Set<String> list(String expression) {
        Map<String, JsonNode> found = new TreeMap<>();
        Map<String, String> parameters = Map.of("ignore_unavailable", "true", "filter_path", "error,indices");
        cluster.ask("list " + expression, "GET", path(expression, "_search_shards"), parameters, null)
                .path("indices")
                .forEachEntry((name, index) -> found.put(name, index.path("filter")));
        found.keySet().removeIf(name -> !selection.mayReach(name));
        filters = found;
        return found.keySet();
    }

    /** The filter of the index's aliases, as of the last {@link #list}. */
    JsonNode filterOf(String index) {
        return filters.getOrDefault(index, MissingNode.getInstance());
    }

    PolledIndex describe(String name) {
        String path = path(name, "_settings") + "/" + PolledIndex.SETTINGS;
        JsonNode reply = cluster.ask("describe " + name, "GET", path, Map.of("flat_settings", "true"), null);
        JsonNode settings = reply.path(name).path("settings");
        if (!settings.has("index.uuid")) {
            throw new UnavailableException(name + " is no longer an index.");
        }
        return PolledIndex.of(name, settings, filterOf(name));
    }

    /** Looks up the tracking field in the index's mapping, and refuses one that is no date or number. */
    TrackingField trackingField(String index) {
        String field = selection.trackingField();
        JsonNode reply =
                cluster.ask("describe " + index, "GET", path(index, "_field_caps"), Map.of("fields", field), null);
        Iterator<String> types = reply.path("fields").path(field).fieldNames();
        return TrackingField.of(index, types.hasNext() ? types.next() : "", selection);
    }

    /** Asks for the index by name, since a listing also leaves out one that is closed or that the user may not read. */
    TableAccess accessTo(String name) {
        SearchReply reply = cluster.send("POST", path(name, "_count"), Map.of(), Map.of("query", MATCH_NONE));
        if (reply.meansNoIndex()) {
            return TableAccess.NO_SUCH_TABLE;
        } else if (reply.ok()) {
            return list(selection.expression()).contains(name) ? TableAccess.READABLE : TableAccess.NO_SUCH_TABLE;
        } else if (reply.status() == UNAUTHORIZED) {
            throw SourceCluster.translate(reply.failure("count " + name), DocumentSelection.INDICES);
        }
        return reply.status() == FORBIDDEN ? TableAccess.DENIED : TableAccess.UNCLEAR;
    }

    /** The cluster's UUID, which needs the cluster privilege {@code monitor}. After a refusal it is not asked for again. */
    String clusterIdentity() {
        if (identityRefused) {
            return PolledServer.UNIDENTIFIED;
        }
        Map<String, String> parameters = Map.of("local", "true", "filter_path", "error,cluster_uuid");
        SearchReply reply = cluster.send("GET", "/_cluster/state/version", parameters, null);
        if (!reply.ok()
                && SourceCluster.translate(reply.failure("name itself"), DocumentSelection.INDICES)
                        instanceof UnavailableException outage) {
            throw outage;
        }
        identityRefused = reply.status() == FORBIDDEN;
        if (identityRefused) {
            LOG.warn("The cluster does not tell its UUID, so the documents of a deleted index will be kept until"
                    + " reread.tables names it. Grant the cluster privilege monitor, and restart the task.");
        }
        String uuid = reply.body().path("cluster_uuid").asText(PolledServer.UNIDENTIFIED);
        if (uuid.equals("_na_")) {
            throw new UnavailableException("The cluster has not formed yet.");
        }
        return uuid;
    }

    /** The server's clock, or the worker's while there is no shard to ask. */
    long nowMillis() {
        if (clockMillis == 0 || System.nanoTime() - clockReadAt > CLOCK_HOLDS_NANOS) {
            clockMillis = serverMillis().orElseGet(System::currentTimeMillis);
            clockReadAt = System.nanoTime();
        }
        return clockMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - clockReadAt);
    }

    /** The bound of a date range is the one place where a user who may only search sees the server's time. */
    Optional<Long> serverMillis() {
        Map<String, ?> range = Map.of("field", "millrace_no_such_field", "ranges", List.of(Map.of("to", "now")));
        Map<String, ?> aggregations = Map.of("clock", Map.of("date_range", range));
        Map<String, ?> body = Map.of("size", 0, "query", MATCH_NONE, "aggs", aggregations);
        Map<String, String> parameters = Map.of("ignore_unavailable", "true", "request_cache", "false");
        JsonNode now = cluster.ask("tell the time", "POST", path(selection.expression(), "_search"), parameters, body)
                .at("/aggregations/clock/buckets/0/to");
        return now.isNumber() ? Optional.of(now.asLong()) : Optional.empty();
    }
}
