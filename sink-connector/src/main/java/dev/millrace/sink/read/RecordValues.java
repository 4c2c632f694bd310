package dev.millrace.sink.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.millrace.core.Envelope;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.OriginField;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Brings what any converter gives into structs and maps. */
public final class RecordValues {
    private static final ObjectReader OBJECTS =
            Json.MAPPER.readerFor(Map.class).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private RecordValues() {}

    /** The record itself, unless its value is JSON as text or bytes. */
    public static SinkRecord parsed(SinkRecord record) {
        Object value = record.value();
        if (value == null || value instanceof Struct) {
            return record;
        }
        Map<?, ?> map = object(value);
        if (map.size() == 2 && map.containsKey("payload") && map.containsKey("schema")) {
            throw new DataException("It was written by JsonConverter with schemas. Set key.converter and"
                    + " value.converter to org.apache.kafka.connect.json.JsonConverter.");
        }
        if (value instanceof Map<?, ?>) {
            return record;
        }
        Object key = record.key();
        return record.newRecord(
                record.topic(),
                record.kafkaPartition(),
                null,
                key != null && Envelope.is(map) ? key(key) : key,
                null,
                map,
                record.timestamp());
    }

    /** A row as a struct or a map. One that was read from an index loses the origin that it had there. */
    static @Nullable Object row(@Nullable Object image) {
        if (image == null || image instanceof Struct) {
            return image;
        }
        return without(object(image), OriginField.NAME);
    }

    static Map<?, ?> without(Map<?, ?> map, String field) {
        if (!map.containsKey(field)) {
            return map;
        }
        Map<?, ?> copy = new LinkedHashMap<>(map);
        copy.remove(field);
        return copy;
    }

    /** An envelope that came as text has its key as text too. */
    private static Object key(Object key) {
        byte[] bytes = bytes(key);
        return bytes != null && bytes.length > 0 && bytes[0] == '{' ? object(key) : key;
    }

    static Map<?, ?> object(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        String fault = "It is not a struct, a map or a JSON object. Check value.converter.";
        try {
            byte[] bytes = bytes(value);
            Map<?, ?> map = bytes == null ? null : OBJECTS.readValue(bytes);
            if (map != null) {
                return map;
            }
        } catch (IOException e) {
            throw new DataException(fault); // Jackson's message would quote the value.
        }
        throw new DataException(fault);
    }

    /** Null unless the value is text or binary. */
    public static byte @Nullable [] bytes(Object value) {
        if (value instanceof String text) {
            return text.getBytes(UTF_8);
        }
        if (value instanceof ByteBuffer buffer) {
            byte[] copy = new byte[buffer.remaining()];
            buffer.duplicate().get(copy);
            return copy;
        }
        return value instanceof byte[] raw ? raw : null;
    }
}
