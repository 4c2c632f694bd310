package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.chaos.Audit.Difference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Holds the parcels' mapping against their table and the settings. Documents can be right in an index that searches them wrongly. */
record MappingCheck(Setup setup, Cluster cluster, Connectors connectors) {
    /** The types that the column {@code weight} takes in turn, each with the mapping that the manual gives it. */
    static final Map<String, String> WEIGHT_TYPES =
            Map.of("int", "long", "varchar(12)", "text", "decimal(12,0)", "double");

    /** Nothing may write meanwhile. */
    List<Difference> differences() {
        if (setup.fewTables()) {
            return List.of();
        }
        String index = setup.index(Parcels.TABLE);
        JsonNode fields =
                cluster.search().request("GET", "/" + index + "/_mapping").findPath("properties");
        List<Difference> differences = new ArrayList<>();
        wanted().forEach((field, type) -> {
            String found = fields.path(field).path("type").asText();
            if (!found.equals(type)) {
                differences.add(new Difference(index, field, "mismapped", "want " + type + ", got " + found));
            }
        });
        return List.copyOf(differences);
    }

    /** The user's own mapping of {@code code} must outlast every rebuild. */
    private Map<String, String> wanted() {
        String show = "SHOW COLUMNS FROM " + setup.name() + "." + Parcels.TABLE + " LIKE 'weight'";
        String column = cluster.databases().primary().query(show).get(0).get(1);
        // Some servers add a display width to an integer.
        String weight = WEIGHT_TYPES.getOrDefault(column.replace("int(11)", "int"), "a mapping for " + column);
        return Map.of("code", "integer", "weight", weight, "label", Parcels.labelType(connectors));
    }
}
