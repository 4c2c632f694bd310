package dev.millrace.chaos;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Base64;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;

/** The source's stored offset, read as the manual describes it. It has no fields while Connect cannot give it. */
record SourceOffset(JsonNode fields) {
    /** It is -1 if there is no offset. */
    int tablesPending() {
        return fields.path("tables_pending").asInt(-1);
    }

    /** A digest of the last re-read that the settings asked for and the source took up. */
    String request() {
        return fields.path("reread").asText();
    }

    /** The tables of this database that have trouble of one kind, such as {@code hidden}. */
    NavigableSet<String> troubledTables(String schema, String kind) {
        NavigableSet<String> tables = new TreeSet<>();
        if (fields.has("tables")) {
            unzip(fields.path("tables").asText()).path(schema).forEachEntry((table, state) -> {
                if (state.path("trouble").asText().startsWith(kind + ":")) {
                    tables.add(table);
                }
            });
        }
        return tables;
    }

    private static JsonNode unzip(String base64) {
        byte[] zipped = Base64.getDecoder().decode(base64);
        return attempt("unzip the offset's tables", () -> {
            try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(zipped))) {
                return Json.parse(new String(json.readAllBytes(), UTF_8));
            }
        });
    }
}
