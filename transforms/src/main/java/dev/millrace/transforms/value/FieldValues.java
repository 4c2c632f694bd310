package dev.millrace.transforms.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a value as text, as a number or as JSON, whichever class its converter gave it. */
public final class FieldValues {
    /** MySQL has the same limit. */
    private static final int MAX_DEPTH = 100;

    private static final ObjectReader READER = new ObjectMapper(Json.factory(MAX_DEPTH))
            .readerFor(Object.class)
            .withFeatures(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    /** No double or DECIMAL has more digits. The limit keeps the arithmetic on a hostile text short. */
    private static final int MAX_DIGITS = 400;

    /** Each task thread has one buffer, since thousands of tables make thousands of conversions. */
    private static final ThreadLocal<JsonBuffer> BUFFER = ThreadLocal.withInitial(JsonBuffer::new);

    private FieldValues() {}

    /** Returns a function that writes a value as a document has it, but without the quotes of a string. */
    public static Function<Object, String> textOf(@Nullable Schema schema) {
        JsonCodec codec = JsonCodec.of(schema);
        boolean isJson = schema != null && ValueKind.of(schema) == ValueKind.JSON;
        return value -> {
            if (value instanceof String text && !isJson) {
                return text;
            }
            String json = new String(json(codec, value), UTF_8);
            return json.startsWith("\"") ? String.valueOf(parseJson(json)) : json;
        };
    }

    /** Does the same for one value without a schema. */
    public static String text(Object value) {
        return textOf(null).apply(value);
    }

    public static byte[] json(JsonCodec codec, @Nullable Object value) {
        try {
            return codec.toJson(value, BUFFER.get());
        } catch (IOException e) {
            throw new InvalidRowException("holds JSON that is not valid");
        }
    }

    public static BigDecimal number(Object value) {
        String text = value instanceof Number || value instanceof String
                ? value.toString().strip()
                : "";
        try {
            if (text.length() <= MAX_DIGITS) {
                BigDecimal number = new BigDecimal(text);
                if (Math.abs((long) number.scale()) <= MAX_DIGITS) {
                    return number;
                }
            }
        } catch (NumberFormatException e) {
            throw new InvalidRowException("is not a number");
        }
        throw new InvalidRowException("is a number of more than " + MAX_DIGITS + " digits");
    }

    public static boolean isBlank(@Nullable Object value) {
        return value instanceof String text && text.isBlank();
    }

    /** Reads maps, lists and exact numbers. Of two members with one name the last counts, as in MySQL. */
    public static @Nullable Object parseJson(String text) {
        try {
            return READER.readValue(text);
        } catch (JsonProcessingException | NumberFormatException e) {
            throw new InvalidRowException("is not one JSON value of at most " + MAX_DEPTH + " levels");
        }
    }

    public static @Nullable String printJson(@Nullable Object value) {
        try {
            return value == null ? null : Json.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
