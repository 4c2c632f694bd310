package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.rebuild.IndexAdmin;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides how often an index that the sink has created is refreshed. While a large table fills it, the server's own
 * default applies, under which an index is refreshed only if somebody searches it. That state is safe to leave behind:
 * after a crash, searches still see every write within a second, and the next sweep or change ends it.
 */
final class RefreshSchedule {
    private static final String INTERVAL = "index.refresh_interval";
    private static final String IDLE_AFTER = "index.search.idle.after";

    /** With this interval, changes are searchable within a second, even while another table loads. */
    private static final String USUAL_INTERVAL = "300ms";

    /** An interval that the user has set stays, and so does the default where a service allows none so short. */
    private static final Map<String, String> UNLESS_SET = Map.of("preserve_existing", "true");

    /** Nobody else would choose this value, so it shows that the sink has suspended the refreshes. */
    private static final String IDLE_AFTER_WHILE_LOADING = "1001ms";

    /** A smaller load is not worth three changes to the cluster's state. */
    private static final long LARGE_LOAD = 20_000;

    /** A change that comes this long after the last loaded row shows that the load is over. */
    private static final long LOAD_GAP_NANOS = Duration.ofSeconds(5).toNanos();

    private final SearchClient client;
    private final String index;

    private boolean isNew;
    private boolean isUsual;
    private boolean isSuspended;
    private long loadedRows;
    private long lastLoadNanos = System.nanoTime() - LOAD_GAP_NANOS;

    RefreshSchedule(SearchClient client, String index) {
        this.client = client;
        this.index = index;
    }

    /** Must be called when this task has created the index. */
    synchronized void begin() {
        isNew = true;
        loadedRows = 0;
        // The creation must go on whatever the answer, and the server's default is safe.
        client.send("PUT", path(index, "_settings"), UNLESS_SET, Map.of(INTERVAL, USUAL_INTERVAL));
    }

    synchronized void observe(IndexDescription live) {
        isUsual = live.setting(INTERVAL).asText().equals(USUAL_INTERVAL)
                && live.setting(IDLE_AFTER).isMissingNode();
        isSuspended = live.setting(IDLE_AFTER).asText().equals(IDLE_AFTER_WHILE_LOADING);
    }

    /** Must be called before a bulk, with the number of its rows that come from a load. */
    synchronized void beforeBulk(int loaded) {
        loadedRows += loaded;
        lastLoadNanos = loaded > 0 ? System.nanoTime() : lastLoadNanos;
        if (isNew && loadedRows > LARGE_LOAD) {
            isNew = false;
            describe();
            suspend();
        } else if (isSuspended && System.nanoTime() - lastLoadNanos >= LOAD_GAP_NANOS) {
            resume();
        }
    }

    /** Must be called at a sweep. Another task may have suspended the refreshes, so this asks the server. */
    synchronized void endLoad() {
        isNew = false;
        describe();
        if (isSuspended) {
            resume();
        }
    }

    private void describe() {
        send("GET", IndexAdmin.FLAT, null)
                .body()
                .forEachEntry((name, body) -> observe(new IndexDescription(name, body)));
    }

    private void suspend() {
        if (isUsual) {
            isSuspended = true;
            put(Map.of(), Json.MAPPER.createObjectNode().putNull(INTERVAL).put(IDLE_AFTER, IDLE_AFTER_WHILE_LOADING));
        }
    }

    private void resume() {
        if (put(UNLESS_SET, Map.of(INTERVAL, USUAL_INTERVAL))) {
            put(Map.of(), Json.MAPPER.createObjectNode().putNull(IDLE_AFTER));
        }
        isSuspended = false;
    }

    private boolean put(Map<String, String> parameters, Object settings) {
        return send("PUT", parameters, settings).ok();
    }

    /** A service may refuse these settings, which is no fault. If it only throttles, the caller's work is retried. */
    private SearchReply send(String method, Map<String, String> parameters, @Nullable Object body) {
        SearchReply reply = client.send(method, path(index, "_settings"), parameters, body);
        if (reply.status() == 429) {
            throw reply.failure("schedule the refreshes of " + index);
        }
        return reply;
    }
}
