package dev.millrace.sink.rebuild;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.mapping.IndexMeta;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tells whether a pass has come through. While an index awaits one, each write carries the index's revision, so the pass
 * is through when no document lacks it. That holds whichever tasks have the partitions, and a held sweep or a rejected
 * row leaves a document without it.
 */
public final class AwaitedPass {
    private static final int MAX_TABLES = 1000;

    private AwaitedPass() {}

    /** Returns the tables that have documents left to renew, each with their number. */
    static Map<String, Long> remaining(IndexAdmin admin, String index, IndexMeta meta) {
        if (meta.awaited.isEmpty()) {
            return Map.of();
        }
        String table = OriginField.path(OriginField.TABLE);
        Object awaited = meta.awaited.contains(IndexMeta.ALL_TABLES)
                ? Map.of("exists", Map.of("field", table))
                : Map.of("terms", Map.of(table, meta.awaited));
        Object renewed =
                Map.of("terms", Map.of(OriginField.path(OriginField.REVISION), List.of(meta.revision, -meta.revision)));
        admin.client().refresh(index);
        Map<String, Long> left =
                countByTable(admin, index, Map.of("bool", Map.of("filter", awaited, "must_not", renewed)));
        // No pass renews an archive's deleted rows, so the successor gets copies.
        if (meta.awaited.contains(IndexMeta.ALL_TABLES) || meta.rebuild != null) {
            left.keySet().removeAll(meta.archives.keySet());
        }
        return left;
    }

    /** The tables that have documents in an index. */
    public static Set<String> tablesIn(IndexAdmin admin, String index) {
        admin.client().refresh(index);
        return countByTable(admin, index, Map.of("match_all", Map.of())).keySet();
    }

    static Map<String, Long> countByTable(IndexAdmin admin, String index, Object query) {
        Object byTable = Map.of("terms", Map.of("field", OriginField.path(OriginField.TABLE), "size", MAX_TABLES));
        Object search = Map.of("size", 0, "query", query, "aggs", Map.of("tables", byTable));
        JsonNode found = admin.client()
                .send("POST", path(index, "_search"), Map.of("allow_partial_search_results", "false"), search)
                .require("search " + index, "aggregations");
        Map<String, Long> counts = new TreeMap<>();
        found.at("/tables/buckets")
                .forEach(bucket -> counts.put(
                        bucket.path("key").asText(), bucket.path("doc_count").asLong()));
        return counts;
    }
}
