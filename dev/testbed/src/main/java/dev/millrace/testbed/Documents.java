package dev.millrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Documents by id: those that an index holds, or those that it should. */
public record Documents(Map<String, JsonNode> byId) {
    // 1.50 is 1.5, but true is not 1 and "1" is not 1.
    private static final Comparator<JsonNode> BY_VALUE =
            (a, b) -> a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;

    /** The index's documents after a refresh, without {@code _origin}. A missing index has none. */
    public static Documents inIndex(Search search, String index) {
        search.request("POST", "/" + index + "/_refresh");
        return matching(search, index, Search.MATCH_ALL);
    }

    /** The documents that a query finds, without {@code _origin}. */
    public static Documents matching(Search search, String index, String query) {
        Map<String, JsonNode> found = new TreeMap<>();
        JsonNode page = search.request(
                "POST", "/" + index + "/_search?scroll=1m&size=5000&sort=_doc", "{\"query\":" + query + "}");
        while (!page.at("/hits/hits").isEmpty()) {
            for (JsonNode hit : page.at("/hits/hits")) {
                String id = hit.path("_id").asText();
                JsonNode document = ((ObjectNode) hit.get("_source")).without("_origin");
                found.put(found.containsKey(id) ? id + " (a second copy)" : id, document);
            }
            page = search.request("POST", "/_search/scroll?scroll=1m", scroll(page));
        }
        if (page.has("_scroll_id")) {
            search.request("DELETE", "/_search/scroll", scroll(page));
        }
        return new Documents(found);
    }

    /** The rows as the server's own JSON_OBJECT writes them, by their column {@code id}. */
    public static Documents inTable(Database database, String schema, String table) {
        return inTable(database, schema, table, "id");
    }

    /** The same, by an SQL expression. */
    public static Documents inTable(Database database, String schema, String table, String id) {
        String name = "`" + schema + "`.`" + table + "`";
        String pairs = database.query("SHOW COLUMNS FROM " + name).stream()
                .map(column -> "'%1$s', `%1$s`".formatted(column.get(0)))
                .collect(Collectors.joining(", "));
        return selected(database, "SELECT " + id + ", JSON_OBJECT(" + pairs + ") FROM " + name);
    }

    /** The rows of a query that gives an id and a document. */
    public static Documents selected(Database database, String query) {
        Map<String, JsonNode> rows = new TreeMap<>();
        for (List<String> row : database.query(query)) {
            rows.put(row.get(0), Json.parse(row.get(1)));
        }
        return new Documents(rows);
    }

    /** A document from before a column was added lacks it, which counts as null. */
    public Documents withoutNulls() {
        Map<String, JsonNode> rows = new TreeMap<>();
        byId.forEach((id, row) -> rows.put(id, ((ObjectNode) row.deepCopy()).removeNulls()));
        return new Documents(rows);
    }

    /** The ids that only one side has, or whose documents differ. */
    public SortedSet<String> idsThatDifferIn(Documents actual) {
        return differing(byId, actual.byId);
    }

    /** How {@code actual} differs from these documents: a count, and the first case. */
    public Optional<String> differenceFrom(Documents actual) {
        SortedSet<String> wrong = idsThatDifferIn(actual);
        if (wrong.isEmpty()) {
            return Optional.empty();
        }
        String id = wrong.first();
        JsonNode want = byId.get(id);
        JsonNode got = actual.byId.get(id);
        if (want instanceof ObjectNode wanted && got instanceof ObjectNode found) {
            SortedSet<String> names = differing(fields(wanted), fields(found));
            want = wanted.deepCopy().retain(names);
            got = found.deepCopy().retain(names);
        }
        return Optional.of("%d wrong; id %s: want %s, got %s".formatted(wrong.size(), id, show(want), show(got)));
    }

    private static SortedSet<String> differing(Map<String, JsonNode> want, Map<String, JsonNode> got) {
        SortedSet<String> keys = new TreeSet<>(got.keySet());
        want.forEach((key, value) -> {
            JsonNode other = got.get(key);
            if (other != null && value.equals(BY_VALUE, other)) {
                keys.remove(key);
            } else {
                keys.add(key);
            }
        });
        return keys;
    }

    private static Map<String, JsonNode> fields(ObjectNode document) {
        return document.propertyStream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static String show(@Nullable JsonNode document) {
        return document == null ? "no document" : document.toString();
    }

    private static String scroll(JsonNode page) {
        return Json.write(Map.of("scroll_id", page.path("_scroll_id").asText()));
    }
}
