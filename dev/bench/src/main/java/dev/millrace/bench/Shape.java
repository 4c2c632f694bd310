package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import java.util.List;
import java.util.Map;

/** A kind of input: SQL that makes it, and the settings that go with it. {@code shapes.json} lists them. */
record Shape(String name, JsonNode definition) {
    static final Shape SHOP = new Shape("shop", Json.parse("{\"sql\": [\"orders\", \"churn\", \"documents\"]}"));

    static final List<Shape> ALL = Json.parse(Project.resource(Shape.class, "shapes.json"))
            .propertyStream()
            .map(entry -> new Shape(entry.getKey(), entry.getValue()))
            .toList();

    String title() {
        return definition.path("title").asText();
    }

    String schema() {
        return name.replace('-', '_');
    }

    /** They make the tables {@code orders} or {@code orders_N}, and the procedure {@code churn}. */
    List<String> scripts() {
        return definition.path("sql").valueStream().map(JsonNode::asText).toList();
    }

    /** The name of the tables that {@code churn} changes. */
    String streamed() {
        return definition.path("streamed").asText("stream");
    }

    /** False where only the changes are unusual. */
    boolean isLoaded() {
        return definition.path("loaded").asBoolean(true);
    }

    /** Its share of the main table's rows, in whole transactions. */
    int rowsOf(int mainRows) {
        int whole = Dataset.CHANGES_PER_TRANSACTION;
        return whole
                * (int) Math.max(
                        1, Math.round(mainRows * definition.path("size").asDouble() / whole));
    }

    Database.Kind server() {
        return Database.Kind.named(definition.path("server").asText("mysql"));
    }

    int partitions() {
        return definition.path("partitions").asInt(1);
    }

    /** 0 for a shape that ends in Kafka. */
    int sinkTasks() {
        return definition.path("sinkTasks").asInt();
    }

    Map<String, String> sourceSettings(Contender contender) {
        return Settings.merge(Settings.of(definition.path("both")), Settings.of(definition.path(contender.toString())));
    }

    Map<String, String> workerSettings() {
        return Settings.of(definition.path("worker"));
    }

    @Override
    public String toString() {
        return name;
    }
}
