package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A type, values for it, and what the server says that they are.
 *
 * @param oracle SQL, with {@code %s} for the column, that gives text
 * @param expected turns that text into what the document should hold
 */
record RandomColumn(
        String type, boolean keyable, Supplier<String> literal, String oracle, Function<String, JsonNode> expected) {
    static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode string(String text) {
        return Json.MAPPER.valueToTree(text);
    }

    static String unhex(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }
}
