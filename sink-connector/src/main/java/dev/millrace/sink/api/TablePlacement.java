package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.MappingUpdate;
import java.util.Set;
import java.util.function.Consumer;

/** Where a table's documents go, and which fields they need in the index there. */
public record TablePlacement(Destination destination, DocumentShape shape, boolean keepsDeleted) {
    /** Extends a copy of an index's mapping as the sink would extend the real one, and reports the clashes. */
    public void extend(ObjectNode mapping, Consumer<String> errors, Consumer<String> warnings) {
        MappingUpdate update = new MappingUpdate(mapping, shape.in(mapping, Set.of()), destination.owner(), true);
        update.errors().forEach(errors);
        update.warnings().forEach(warnings);
        JsonNode missing = update.request();
        if (missing != null) {
            merge(mapping, missing);
        }
    }

    private static void merge(ObjectNode mapping, JsonNode addition) {
        addition.forEachEntry((name, value) -> {
            if (mapping.get(name) instanceof ObjectNode inner) {
                merge(inner, value);
            } else {
                mapping.set(name, value.deepCopy());
            }
        });
    }
}
