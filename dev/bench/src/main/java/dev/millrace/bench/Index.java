package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import java.util.List;

/** An index that is written to. */
record Index(Search search, String name) {
    private static final int PAGE = 5000;

    void create(String definition) {
        JsonNode reply = search.request("PUT", "/" + name, definition);
        if (reply.has("error")) {
            throw new TestbedException("Cannot create " + name + ": " + reply);
        }
    }

    /** The body that creates another like it. */
    String definition() {
        ObjectNode definition = (ObjectNode) search.request("GET", "/" + name).required(name);
        definition.withObject("/settings/index").remove(List.of("uuid", "creation_date", "version", "provided_name"));
        return definition.toString();
    }

    void delete() {
        search.request("DELETE", "/" + name);
    }

    /** The documents written and deleted so far. */
    long writes() {
        JsonNode counts = search.request("GET", "/" + name + "/_stats/indexing?filter_path=_all.primaries")
                .at("/_all/primaries/indexing");
        return counts.path("index_total").asLong() + counts.path("delete_total").asLong();
    }

    /** After a refresh. */
    long count() {
        return search.count(name, Search.MATCH_ALL);
    }

    /** As of the index's own last refresh. */
    JsonNode find(String body) {
        return search.request("POST", "/" + name + "/_search?request_cache=false", body);
    }

    /** By id, so without waiting for a refresh. It is missing if the document is. */
    JsonNode source(Object id) {
        return search.request("GET", "/" + name + "/_doc/" + id).path("_source");
    }

    /** Compares the count, and every field in one of each {@code stride} pages, with a view of ids and documents. */
    void verify(Dataset data, String view, int stride) {
        List<String> extent =
                data.query("SELECT COUNT(*), MAX(id) FROM " + view).get(0);
        long documents = count();
        if (documents != Long.parseLong(extent.get(0))) {
            throw new TestbedException("%s holds %d documents, not %s".formatted(name, documents, extent.get(0)));
        }
        for (int from = 1; from <= Integer.parseInt(extent.get(1)); from += PAGE * stride) {
            int to = from + PAGE - 1;
            Documents want = Documents.selected(
                    data.database(),
                    "SELECT * FROM `%s`.%s WHERE id BETWEEN %d AND %d"
                            .formatted(data.shape().schema(), view, from, to));
            Documents got = Documents.matching(
                    search, name, "{\"range\":{\"id\":{\"gte\":%d,\"lte\":%d}}}".formatted(from, to));
            want.differenceFrom(got).ifPresent(difference -> {
                throw new TestbedException(name + " differs from MySQL: " + difference);
            });
        }
    }
}
