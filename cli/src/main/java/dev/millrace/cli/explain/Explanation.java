package dev.millrace.cli.explain;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.compare.ComparedDocument;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.deadletters.DeadLetter;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way of one row, from MySQL to the index.
 *
 * @param row as the source reads it, or null if it reads none
 * @param keptOut why there should be no document, or null
 * @param rejection why the pipeline fails on the row, or null
 * @param advice what to do before or in place of {@code next}
 * @param next the command to run, or null if row and index agree
 */
record Explanation(
        String table,
        @JsonRawValue String key,
        boolean agrees,
        @Nullable JsonNode row,
        @Nullable String keptOut,
        @Nullable String rejection,
        List<Document> documents,
        @Nullable DeadLetter deadLetter,
        List<String> notes,
        List<String> advice,
        @Nullable String next) {
    private static final String ABSENT = "(absent)";

    /** {@code fields} are those that differ. */
    record Document(
            DocumentAddress address,
            @Nullable JsonNode expected,
            @Nullable JsonNode found,
            List<String> fields) {
        static Document of(ComparedDocument compared) {
            ObjectNode found =
                    compared.found() == null ? null : compared.found().source().without(OriginField.NAME);
            return new Document(compared.address(), compared.expected(), found, compared.fields());
        }
    }

    void print(TextLayout text) {
        text.paragraph(table + " " + key);
        if (row != null) {
            text.paragraph("MySQL:     ", "has the row.");
            if (documents.stream().noneMatch(one -> row.equals(one.expected))) {
                text.json("  ", row);
            }
        }
        if (keptOut != null || row == null) {
            text.paragraph(row == null ? "MySQL:     " : "Pipeline:  ", keptOut == null ? "has no such row." : keptOut);
        }
        if (rejection != null) {
            text.paragraph("Pipeline:  ", "fails in " + rejection);
        }
        documents.forEach(document -> print(document, text));
        if (documents.isEmpty() && rejection == null) {
            text.paragraph("Index:     ", "has no document, as expected.");
        }
        if (deadLetter != null) {
            text.paragraph(
                    "Rejected:  ",
                    (deadLetter.resolved() ? "earlier, and mended since. " : "") + deadLetter.reason()
                            + " (dead letter " + deadLetter.place() + ")");
        }
        notes.forEach(note -> text.paragraph("Note:      ", note));
        text.paragraph(
                agrees ? "MySQL and the index agree." : "MySQL and the index differ. " + String.join(" ", advice));
        if (next != null) {
            text.line("  " + next);
        }
    }

    private static void print(Document document, TextLayout text) {
        JsonNode expected = document.expected;
        JsonNode found = document.found;
        String verdict = found == null
                ? " is missing."
                : expected == null
                        ? " should not exist."
                        : document.fields.isEmpty()
                                ? " is right."
                                : " differs in " + String.join(", ", document.fields) + ".";
        text.paragraph("Index:     ", document.address.describe() + verdict);
        if (document.fields.isEmpty()) {
            Stream.of(found, expected).filter(Objects::nonNull).findFirst().ifPresent(only -> text.json("  ", only));
        } else {
            text.table(
                    "  ",
                    List.of("FIELD", "EXPECTED", "IN THE INDEX"),
                    document.fields.stream()
                            .map(field -> List.of(field, cell(expected, field), cell(found, field)))
                            .toList());
        }
    }

    private static String cell(@Nullable JsonNode document, String field) {
        if (document == null || !document.has(field)) {
            return ABSENT;
        }
        // Parsing drops the zeros that end a decimal, as it has done on the index's side.
        byte[] json = document.path(field).toString().getBytes(StandardCharsets.UTF_8);
        return Json.treeOrMissing(json, json.length).toString();
    }
}
