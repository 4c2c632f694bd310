package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.RandomShop;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Tables;
import dev.millrace.testbed.TestbedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What every index should hold, as MySQL's own JSON functions write it, and how the indices differ from that. */
record Audit(String schema, Map<String, Documents> byIndex) {
    record Difference(String index, String id, String kind, String details) {
        @Override
        public String toString() {
            return "%s in %s, id %s: %s".formatted(kind, index, id, details);
        }
    }

    private static final Documents NONE = new Documents(Map.of());

    /** Nothing may write meanwhile. */
    static Audit of(Database database, Setup setup, SecondWriter secondWriter) {
        String schema = setup.name();
        Map<String, Documents> byIndex = new TreeMap<>();
        for (String table : Tables.in(database, schema)) {
            // A wildcard does not reach a schema change's shadow tables.
            if (!table.startsWith("_")) {
                String id = table.equals("product_tags")
                        ? "CONCAT(product_id, ':', tag_id)"
                        : table.equals("customers") ? "code" : "id";
                byIndex.put(setup.index(table), Documents.inTable(database, schema, table, id));
            }
        }
        byIndex.put(setup.documentIndex(RandomShop.DOCUMENT), RandomShop.expected(database, schema));
        byIndex.put(setup.documentIndex(Ledger.DOCUMENT), Ledger.expected(database, schema));
        setup.groups().forEach(group -> byIndex.putAll(group.expected(database)));
        byIndex.replaceAll(secondWriter::addTo);
        return new Audit(schema, byIndex);
    }

    int documents() {
        return byIndex.values().stream().mapToInt(want -> want.byId().size()).sum();
    }

    /** An index whose table has gone must be empty. */
    List<Difference> differences(Search search) {
        JsonNode listed = search.request("GET", "/" + schema + ".*/_alias");
        if (listed.has("error")) {
            throw new TestbedException("The search node did not list its indices: " + listed);
        }
        Set<String> indices = new TreeSet<>(byIndex.keySet());
        listed.fieldNames().forEachRemaining(index -> indices.add(servedBy(index)));
        List<Difference> differences = new ArrayList<>();
        for (String index : indices) {
            differences.addAll(compare(index, byIndex.getOrDefault(index, NONE), Documents.inIndex(search, index)));
        }
        return differences;
    }

    /** A rebuild leaves several generations of an index, and a search reaches the live one by the plain name. */
    static String servedBy(String index) {
        return index.replaceFirst("-gen-\\d+$", "");
    }

    static List<Difference> compare(String index, Documents inTable, Documents inIndex) {
        return inTable.withoutNulls().idsThatDifferIn(inIndex.withoutNulls()).stream()
                .map(id -> {
                    JsonNode want = inTable.byId().get(id);
                    JsonNode got = inIndex.byId().get(id);
                    String kind = want == null ? "stray" : got == null ? "missing" : "stale";
                    return new Difference(index, id, kind, "want " + want + ", got " + got);
                })
                .toList();
    }
}
