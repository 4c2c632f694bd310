package dev.millrace.sink.event;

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
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns the values of any converter into structs and maps. */
public final class RecordValues {
    private static final ObjectReader OBJECTS =
            Json.MAPPER.readerFor(Map.class).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private RecordValues() {}

    /** Parses a value that is JSON text or bytes. Any other record is returned as it is. */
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

    /** Returns a row as a struct or a map. A row that was read from an index loses its old {@code _origin}. */
    public static @Nullable Object row(@Nullable Object image) {
        if (image == null || image instanceof Struct) {
            return image;
        }
        return without(object(image), OriginField.NAME);
    }

    public static Map<?, ?> without(Map<?, ?> map, String field) {
        if (!map.containsKey(field)) {
            return map;
        }
        Map<?, ?> copy = new LinkedHashMap<>(map);
        copy.remove(field);
        return copy;
    }

    /** Parses a key that is JSON text, as the key of an envelope in text form is. */
    private static Object key(Object key) {
        byte[] bytes = bytes(key);
        return bytes != null && bytes.length > 0 && bytes[0] == '{' ? object(key) : key;
    }

    public static Map<?, ?> object(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        try {
            byte[] bytes = bytes(value);
            Map<?, ?> map = bytes == null ? null : OBJECTS.readValue(bytes);
            if (map != null) {
                return map;
            }
        } catch (IOException e) {
            // Jackson's message would quote the value, so the exception below has no cause.
        }
        throw new DataException("It is not a struct, a map or a JSON object. Check value.converter.");
    }

    /** Returns the bytes of a text or binary value, and null for any other. */
    public static byte @Nullable [] bytes(Object value) {
        if (value instanceof String text) {
            return text.getBytes(UTF_8);
        }
        if (value instanceof ByteBuffer buffer) {
            return Utils.toArray(buffer.duplicate());
        }
        return value instanceof byte[] raw ? raw : null;
    }
}
