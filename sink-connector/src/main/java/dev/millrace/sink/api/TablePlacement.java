package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.mapping.ColumnEvidence;
import dev.millrace.sink.mapping.DefinitionDiff;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.MappingUpdate;
import java.util.Set;
import java.util.function.Consumer;

/** Where a table's documents go, and which fields they need in the index there. */
public record TablePlacement(Destination destination, DocumentShape shape, boolean keepsDeleted) {
    /** The names of the documents' top-level fields, as far as they are known. */
    public Set<String> columns() {
        return shape.columns();
    }

    /** The same documents at another destination. */
    public TablePlacement at(Destination other) {
        return new TablePlacement(other, shape, keepsDeleted);
    }

    /** Changes a copy of an index's mapping as the sink would change the real one, and reports the clashes. */
    public void extend(ObjectNode mapping, Consumer<String> errors, Consumer<String> warnings) {
        extend(mapping, true, true, errors, warnings);
    }

    void extend(
            ObjectNode mapping,
            boolean hasUnsigned,
            boolean addsExtras,
            Consumer<String> errors,
            Consumer<String> warnings) {
        DocumentShape stored = shape.in(mapping, Set.of());
        IndexDefinition definition = stored.definition();
        if (definition != null) {
            IndexDescription index = new IndexDescription(
                    destination.indices(), Json.MAPPER.createObjectNode().set("mappings", mapping));
            DefinitionDiff diff = new DefinitionDiff(
                    index,
                    stored,
                    definition,
                    new ColumnEvidence(destination.table(), Long.MAX_VALUE, path -> destination.isAlone()));
            diff.misfits().forEach(warnings);
            diff.changes().applyFields(mapping, mapping);
        }
        MappingUpdate update = new MappingUpdate(mapping, stored, destination.owner(), hasUnsigned, addsExtras);
        update.errors(path -> false).forEach(errors);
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
