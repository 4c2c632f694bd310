package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a value as text or as a number, whichever class its converter gave it. */
final class FieldValues {
    /** More than any double or DECIMAL has. It keeps the arithmetic on a hostile text short. */
    private static final int MAX_DIGITS = 400;

    /** One for a task rather than one for each plan, of which thousands of tables make thousands. */
    private static final ThreadLocal<JsonBuffer> BUFFER = ThreadLocal.withInitial(JsonBuffer::new);

    private FieldValues() {}

    /** Whether the schema is that of a text column; without one, each value must be looked at. */
    static boolean mayBeText(@Nullable Schema schema) {
        return schema == null
                || Set.of(ValueKind.STRING, ValueKind.TEXT, ValueKind.KEYWORD).contains(ValueKind.of(schema));
    }

    /** A value as it stands in a document, less a string's quotes. */
    static Function<Object, String> textOf(@Nullable Schema schema) {
        JsonCodec form = JsonCodec.of(schema);
        boolean isJson = schema != null && ValueKind.of(schema) == ValueKind.JSON;
        return value -> {
            if (value instanceof String text && !isJson) {
                return text;
            }
            String json = new String(json(form, value), UTF_8);
            return json.startsWith("\"") ? String.valueOf(JsonText.read(json)) : json;
        };
    }

    static byte[] json(JsonCodec form, @Nullable Object value) {
        try {
            return form.toJson(value, BUFFER.get());
        } catch (IOException e) {
            throw new InvalidRowException("holds JSON that is not valid");
        }
    }

    static BigDecimal number(Object value) {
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

    static boolean isBlank(@Nullable Object value) {
        return value instanceof String text && text.isBlank();
    }
}
