package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** A table whose index the user has mapped in part. Its column {@code code} is text, and the index takes only numbers. */
record Parcels(Setup setup) implements TableGroup {
    static final String TABLE = "parcels";
    static final String CORRECTION = "UPDATE parcels SET code = id + 1 WHERE code = 'none'";
    static final String OVERRIDES = "targets.parcels.mapping.overrides";

    private static final int HIGHEST_ID = 300;

    /** Gives every so many rows a code that the index rejects. */
    static String spoil(int every) {
        return "UPDATE parcels SET code = 'none' WHERE id % " + every + " = 0";
    }

    static String overrides(String labelType) {
        return Json.write(Map.of("label", labelType));
    }

    /** How the sink's present settings map the column {@code label}. */
    static String labelType(Connectors connectors) {
        return Json.parse(connectors.sinkSetting(OVERRIDES)).path("label").asText();
    }

    @Override
    public Map<String, String> sinkSettings() {
        String tables = setup.name() + "\\." + TABLE;
        return Map.of("targets", "parcels", "targets.parcels.tables", tables, OVERRIDES, overrides("keyword"));
    }

    @Override
    public void create(Workload workload, Search search) {
        workload.run("CREATE TABLE parcels (id INT PRIMARY KEY, code VARCHAR(9), weight INT, label VARCHAR(20));"
                + "INSERT INTO parcels SELECT id, id, 1, 'first' FROM accounts");
        Map<String, Object> fields = new TreeMap<>();
        fields.put("code", Map.of("type", "integer"));
        if (setup.sabotage().contains(Sabotage.FIXED_MAPPING)) {
            fields.put("weight", Map.of("type", "keyword"));
        }
        String definition = Json.write(Map.of("mappings", Map.of("properties", fields)));
        JsonNode answer = search.request("PUT", "/" + index(), definition);
        if (answer.has("error")) {
            throw new TestbedException("The search node refused the parcels' index: " + answer);
        }
    }

    @Override
    public Optional<String> change(Random random) {
        int id = 1 + random.nextInt(HIGHEST_ID);
        int value = random.nextInt(100_000);
        String script =
                switch (random.nextInt(6)) {
                    case 0 -> "DELETE FROM parcels WHERE id = " + id;
                    case 1 -> "UPDATE parcels SET weight = " + value + " WHERE id = " + LastingRows.idToUpdate(random);
                    default -> "REPLACE INTO parcels VALUES (%1$d, '%2$d', %2$d, 'label %2$d')".formatted(id, value);
                };
        return Optional.of(script);
    }

    @Override
    public Map<String, Documents> expected(Database database) {
        return Map.of(index(), Documents.inTable(database, setup.name(), TABLE));
    }

    @Override
    public List<String> watchedIndices() {
        return List.of(index());
    }

    private String index() {
        return setup.index(TABLE);
    }
}
