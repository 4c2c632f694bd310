package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.GcDeletes;
import java.time.Duration;

/**
 * One concrete index.
 *
 * @param filter the filter of the aliases through which it is read, or a missing node
 * @param maxPage the most hits that one search may ask for
 * @param refreshMillis how long a document may take to become searchable
 */
record PolledIndex(String name, String uuid, int shards, JsonNode filter, int maxPage, long refreshMillis) {
    static final String SETTINGS = "index.uuid,index.number_of_shards,index.max_result_window,index.refresh_interval";

    private static final int DEFAULT_MAX_PAGE = 10_000;

    /** Reads the index's flat {@link #SETTINGS}. */
    static PolledIndex of(String name, JsonNode settings, JsonNode filter) {
        // The setting has the syntax of index.gc_deletes. An index that never refreshes by itself is given a day.
        Duration refresh =
                GcDeletes.parse(settings.path("index.refresh_interval").asText("1s"));
        return new PolledIndex(
                name,
                settings.path("index.uuid").asText(),
                settings.path("index.number_of_shards").asInt(),
                filter,
                settings.path("index.max_result_window").asInt(DEFAULT_MAX_PAGE),
                (refresh.isZero() ? Duration.ofDays(1) : refresh).toMillis());
    }
}
