package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.FieldSnapshot;
import dev.millrace.core.Json;
import dev.millrace.core.ZippedJson;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.errors.ConnectException;

/** The form in which an offset holds tables' snapshots: for each table, a list of {@code [name, type, hidden]}. */
final class StoredFieldSnapshots {
    private StoredFieldSnapshots() {}

    static String write(Map<String, FieldSnapshot> byTable) {
        ObjectNode tables = Json.MAPPER.createObjectNode();
        new TreeMap<>(byTable).forEach((table, snapshot) -> {
            ArrayNode fields = tables.putArray(table);
            for (FieldSnapshot.Entry field : snapshot.fields()) {
                fields.addArray().add(field.name()).add(field.type()).add(field.hidden());
            }
        });
        return ZippedJson.write(tables);
    }

    static Map<String, FieldSnapshot> read(String text) {
        Map<String, FieldSnapshot> byTable = new HashMap<>();
        try {
            ZippedJson.read(text)
                    .forEachEntry((table, fields) -> byTable.put(
                            table,
                            new FieldSnapshot(fields.valueStream()
                                    .map(StoredFieldSnapshots::entry)
                                    .toList())));
        } catch (IllegalArgumentException e) {
            throw new ConnectException(
                    "The offset cannot be used: its hidden_columns are damaged. Make sure that the settings hide what"
                            + " they should, and leave that field out.",
                    e);
        }
        return byTable;
    }

    private static FieldSnapshot.Entry entry(JsonNode field) {
        return new FieldSnapshot.Entry(
                field.path(0).asText(), field.path(1).asText(), field.path(2).asBoolean());
    }
}
