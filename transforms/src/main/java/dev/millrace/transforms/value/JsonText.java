package dev.millrace.transforms.value;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.millrace.core.Json;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads JSON text as maps, lists and exact numbers. Of two members with one name the last counts, as in MySQL. */
public final class JsonText {
    /** MySQL has the same limit. */
    private static final int MAX_DEPTH = 100;

    private static final ObjectReader READER = new ObjectMapper(Json.factory(MAX_DEPTH))
            .readerFor(Object.class)
            .withFeatures(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonText() {}

    public static @Nullable Object read(String text) {
        try {
            return READER.readValue(text);
        } catch (JsonProcessingException | NumberFormatException e) {
            throw new InvalidRowException("is not one JSON value of at most " + MAX_DEPTH + " levels");
        }
    }

    public static @Nullable String write(@Nullable Object value) {
        try {
            return value == null ? null : Json.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
