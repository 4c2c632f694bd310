package dev.millrace.core;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map that keeps its JSON, and parses it only when someone reads it. It is a {@link Row} without a schema. */
final class JsonMap extends AbstractMap<String, @Nullable Object> {
    private final byte[] json;
    private @Nullable Map<String, @Nullable Object> fields;

    JsonMap(byte[] json) {
        this.json = json;
    }

    /** Returns null once a caller has seen the fields, and so may have changed them. */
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
            try {
                fields = Json.MAPPER.readerForMapOf(Object.class).readValue(json);
                fields.replaceAll((name, member) -> narrowDecimals(member));
            } catch (IOException e) {
                throw Json.malformed("The record", e);
            }
        }
        return fields;
    }

    /** Turns each decimal into a double where that keeps every digit. Other converters take no decimal without a schema. */
    @SuppressWarnings("unchecked") // Jackson makes maps and lists of objects.
    private static @Nullable Object narrowDecimals(@Nullable Object value) {
        if (value instanceof Map<?, ?>) {
            ((Map<String, @Nullable Object>) value).replaceAll((name, member) -> narrowDecimals(member));
        } else if (value instanceof List<?>) {
            ((List<@Nullable Object>) value).replaceAll(JsonMap::narrowDecimals);
        } else if (value instanceof BigDecimal exact) {
            double near = exact.doubleValue();
            return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0 ? near : exact;
        }
        return value;
    }
}
