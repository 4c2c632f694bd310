package dev.millrace.core;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.DateTimeException;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** How the values of one schema stand in JSON. Compile it once and keep it; any thread may use it. */
public abstract class Form {
    Form() {}

    /** Without a schema, each value is written as what its class suggests, and read as maps and lists. */
    public static Form of(@Nullable Schema schema) {
        if (schema == null) {
            return UntypedForm.INSTANCE;
        }
        return switch (schema.type()) {
            case STRUCT -> new RowType(schema);
            case ARRAY -> new ArrayForm(of(schema.valueSchema()));
            case MAP -> new MapForm(schema);
            default -> ScalarForms.of(schema);
        };
    }

    public final void write(@Nullable Object value, JsonBuffer json) throws IOException {
        if (value == null) {
            json.out().writeNull();
        } else {
            writePresent(value, json);
        }
    }

    /** Reads the value at the current token. {@code source} is the array that the parser reads, from {@code base}. */
    final @Nullable Object read(JsonParser in, byte[] source, int base) throws IOException {
        try {
            return in.currentToken() == JsonToken.VALUE_NULL ? null : readPresent(in, source, base);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new JsonParseException(in, "not a value of its type", e);
        }
    }

    abstract void writePresent(Object value, JsonBuffer json) throws IOException;

    abstract Object readPresent(JsonParser in, byte[] source, int base) throws IOException;

    static void expect(JsonParser in, JsonToken token) throws IOException {
        if (in.currentToken() != token) {
            throw new JsonParseException(in, "expected " + token);
        }
    }
}
