package dev.millrace.sink.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.mapping.ColumnEvidence;
import dev.millrace.sink.mapping.DefinitionDiff;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.IndexDescription;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * How one target makes a table's documents.
 *
 * @param text spells out the settings that decide each document's address and content
 * @param declared the fields that the target's settings ask for
 * @param idPattern the id with a * for each value of a row
 * @param addressFields gives the fields that a document's address is made of, from those of the key
 */
public record DocumentRecipe(
        Destination destination,
        String text,
        DocumentShape declared,
        String idPattern,
        Function<Collection<String>, Set<String>> addressFields) {
    public boolean keepsDeleted() {
        return Objects.requireNonNull(declared.definition()).keepsDeleted();
    }

    /** Whether the sink will wait for a pass when it finds an index so, which is described with flat settings. */
    public boolean awaitsPassIn(String index, JsonNode description) {
        IndexDefinition definition = Objects.requireNonNull(declared.definition());
        IndexDescription found = new IndexDescription(index, description);
        DefinitionDiff diff = new DefinitionDiff(found, declared, definition, new ColumnEvidence("", 0, path -> false));
        return !definition.keepsDeleted() && (diff.needsNewIndex() || diff.needsPass() || diff.changesStaticSetting());
    }
}
