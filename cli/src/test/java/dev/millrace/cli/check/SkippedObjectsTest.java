package dev.millrace.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import org.junit.jupiter.api.Test;

class SkippedObjectsTest {
    @Test
    void findsObjectsOnlyWhereNumbersBelong() {
        JsonNode mapping = Json.parse("""
                {"properties": {"weight": {"type": "double"}, "age": {"type": "long"}, "home": {"type": "geo_point"},
                  "visits": {"properties": {"cost": {"type": "scaled_float"}}}}}""");
        JsonNode document = Json.parse("""
                {"weight": {"kg": 1}, "age": [1, 2], "home": {"lat": 1, "lon": 2}, "new": {"weight": {}},
                 "visits": [{"cost": 1}, {"cost": {"eur": 1}}, {"cost": {"eur": 2}}]}""");

        assertThat(SkippedObjects.in(document, mapping))
                .containsExactly("weight as double", "visits.cost as scaled_float");
    }
}
