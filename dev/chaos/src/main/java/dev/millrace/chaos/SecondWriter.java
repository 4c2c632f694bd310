package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Another program that writes to the sink's indices, and remembers what the node has acknowledged. The pipeline must
 * leave those writes alone, and must get past the versions that they raise. One fault at a time drives it.
 */
final class SecondWriter {
    private final Setup setup;
    private final Search search;
    /** The fields that it has written, by index and id. */
    private final Map<String, Map<String, ObjectNode>> written = new TreeMap<>();

    private int writes;

    SecondWriter(Setup setup, Search search) {
        this.setup = setup;
        this.search = search;
    }

    void writeOnce(Random random) {
        List<String> indices = setup.watchedIndices();
        String index = indices.get(random.nextInt(indices.size()));
        writes++;
        if (random.nextInt(4) == 0) {
            addDocument(index);
        } else if (index.equals(new SharedDocuments(setup).index())) {
            addField(index, LastingRows.idToUpdate(random));
        } else {
            // The row's next write would remove any new field, so this only raises the version.
            int id = random.nextBoolean() ? LastingRows.idToUpdate(random) : 1 + random.nextInt(300);
            update(index, id, Map.of("id", id));
        }
    }

    /** What an index should hold, given what the tables alone would put there. */
    Documents addTo(String index, Documents fromTables) {
        Map<String, JsonNode> byId = new TreeMap<>(fromTables.byId());
        written.getOrDefault(index, Map.of()).forEach((id, fields) -> {
            ObjectNode document = fields.deepCopy();
            if (byId.get(id) instanceof ObjectNode row) {
                document.setAll(row);
            }
            byId.put(id, document);
        });
        return new Documents(byId);
    }

    /** Its one field is in every index, so that the mappings stay the sink's. */
    private void addDocument(String index) {
        String id = "other-" + writes;
        Map<String, Integer> fields = Map.of("id", 1_000_000 + writes);
        remember(search.request("PUT", "/" + index + "/_doc/" + id, Json.write(fields)), index, id, fields);
        if (setup.sabotage().contains(Sabotage.LOST_FOREIGN_DOCUMENT)) {
            search.request("DELETE", "/" + index + "/_doc/" + id);
        }
    }

    private void addField(String index, int id) {
        Map<String, Integer> fields = Map.of("visits", writes);
        remember(update(index, id, fields), index, String.valueOf(id), fields);
    }

    private JsonNode update(String index, int id, Map<String, Integer> fields) {
        String body = Json.write(Map.of("doc", fields, "detect_noop", false));
        return search.request("POST", "/" + index + "/_update/" + id, body);
    }

    /** The node refuses a write that meets one of the sink's, or the swap of a rebuild. */
    private void remember(JsonNode answer, String index, String id, Map<String, Integer> fields) {
        if (answer.has("result")) {
            ObjectNode document = (ObjectNode) Json.parse(Json.write(fields));
            written.computeIfAbsent(index, unused -> new TreeMap<>()).put(id, document);
        }
    }
}
