package dev.millrace.core;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link Row} is to a struct, for a value without a schema: a map that stands on its JSON until it is read. */
final class JsonMap extends AbstractMap<String, @Nullable Object> {
    private final byte[] json;
    private @Nullable Map<String, @Nullable Object> fields;

    JsonMap(byte[] json) {
        this.json = json;
    }

    /** Null once someone has had the fields, and so may have changed them. */
    byte @Nullable [] json() {
        return fields == null ? json : null;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return fields().entrySet();
    }

    @Override
    public @Nullable Object put(String name, @Nullable Object value) {
        return fields().put(name, value);
    }

    private Map<String, @Nullable Object> fields() {
        if (fields == null) {
            try (JsonParser in = Json.FACTORY.createParser(json)) {
                in.nextToken();
                fields = object(in);
            } catch (IOException e) {
                throw Json.malformed("The record", e);
            }
        }
        return fields;
    }

    private static Map<String, @Nullable Object> object(JsonParser in) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            object.put(name, value(in));
        }
        return object;
    }

    private static @Nullable Object value(JsonParser in) throws IOException {
        return switch (in.currentToken()) {
            case START_OBJECT -> object(in);
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(in));
                }
                yield items;
            }
            case VALUE_STRING -> in.getText();
            case VALUE_NUMBER_INT -> in.getNumberValue();
            case VALUE_NUMBER_FLOAT -> fraction(in.getDecimalValue());
            case VALUE_NULL -> null;
            default -> in.getBooleanValue();
        };
    }

    /** A double where that keeps every digit, since other converters take no decimal without a schema. */
    private static Object fraction(BigDecimal exact) {
        double near = exact.doubleValue();
        return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0 ? near : exact;
    }
}
