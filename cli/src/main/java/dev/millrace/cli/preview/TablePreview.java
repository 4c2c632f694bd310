package dev.millrace.cli.preview;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline makes of some rows of one table.
 *
 * @param mappings by index, as the sink would leave them, without {@code _origin}
 * @param errors what the pipeline would fail on
 */
record TablePreview(
        String table,
        List<Document> documents,
        Map<String, JsonNode> mappings,
        List<String> errors,
        List<String> notes) {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Document(
            @JsonRawValue String key,
            String index,
            String id,
            @Nullable String routing,
            JsonNode source) {}

    void print(TextLayout text) {
        text.line(table);
        mappings.forEach((index, mapping) -> {
            text.paragraph("  ", "Mapping of " + index);
            List<List<String>> fields = new ArrayList<>();
            addFields("", mapping, fields);
            int longest = fields.stream()
                    .mapToInt(field -> field.get(0).length())
                    .max()
                    .orElse(0);
            fields.forEach(field -> text.paragraph(("    %-" + longest + "s  ").formatted(field.get(0)), field.get(1)));
        });
        for (Document document : documents) {
            text.paragraph(
                    "  ", "Document " + new DocumentAddress(document.index, document.id, document.routing).describe());
            text.json("    ", document.source);
        }
        notes.forEach(note -> text.paragraph("  Note: ", note));
        errors.forEach(error -> text.paragraph("  Error: ", error));
    }

    /** Adds each field's path, with its type and parameters. Subfields and the fields of objects follow their parent. */
    private static void addFields(String prefix, JsonNode parent, List<List<String>> fields) {
        for (String inner : List.of("properties", "fields")) {
            parent.path(inner).forEachEntry((name, mapping) -> {
                String parameters = mapping.propertyStream()
                        .filter(one -> !one.getKey().matches("type|properties|fields"))
                        .map(one -> ", " + one.getKey() + " " + one.getValue())
                        .collect(joining());
                fields.add(List.of(prefix + name, mapping.path("type").asText("object") + parameters));
                addFields(prefix + name + ".", mapping, fields);
            });
        }
    }
}
