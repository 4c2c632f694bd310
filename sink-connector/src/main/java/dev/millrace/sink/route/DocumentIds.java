package dev.millrace.sink.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Envelope;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.Row;
import dev.millrace.core.TopicNaming;
import dev.millrace.sink.event.RecordValues;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns keys and values into the text of ids. Two different keys never get the same id. */
final class DocumentIds {
    private static final int MAX_BYTES = 512;
    private static final String DIGEST_MARK = "sha256-";
    private static final Pattern DIGEST = Pattern.compile(DIGEST_MARK + "[0-9a-f]{64}");
    /** The id of a null key. No text is encoded as this byte, so no other key has the same digest. */
    private static final String NULL_KEY = digest(new byte[] {(byte) 0xff});

    private DocumentIds() {}

    static String ofKey(Object key) {
        String original = originalId(key);
        if (original != null) {
            return original;
        }
        List<@Nullable String> parts = new ArrayList<>(2);
        if (key instanceof Struct struct) {
            for (Field field : TopicNaming.keyColumns(struct.schema())) {
                parts.add(text(Row.valueOf(struct, field), field.schema()));
            }
        } else if (key instanceof Map<?, ?> map) {
            map.forEach((name, value) -> {
                if (!TopicNaming.KEY_FIELD.equals(name)) {
                    parts.add(text(value, null));
                }
            });
        } else {
            parts.add(text(key, null));
        }
        if (parts.size() == 1) {
            String only = parts.get(0);
            if (only == null) {
                return NULL_KEY;
            }
            return only.startsWith(DIGEST_MARK) && DIGEST.matcher(only).matches() ? digest(only.getBytes(UTF_8)) : only;
        }
        StringJoiner id = new StringJoiner(":");
        parts.forEach(
                part -> id.add(part == null ? "\\N" : part.replace("\\", "\\\\").replace(":", "\\:")));
        return id.toString();
    }

    /** Returns the id, or its digest if the server would refuse it. */
    static String legal(String id) {
        boolean tooLong = id.length() > MAX_BYTES / 3 && id.getBytes(UTF_8).length > MAX_BYTES;
        return id.isEmpty() || tooLong ? digest(id.getBytes(UTF_8)) : id;
    }

    /** Returns a value as it stands in the document, but binary in hex. */
    static @Nullable String text(@Nullable Object value, @Nullable Schema schema) {
        if (value == null) {
            return null;
        } else if (value instanceof String || value instanceof Long || value instanceof Integer) {
            return value.toString();
        } else if (value instanceof byte[] || value instanceof ByteBuffer) {
            return HexFormat.of().formatHex(RecordValues.bytes(value));
        }
        try {
            byte[] json = JsonCodec.of(schema).toJson(value, new JsonBuffer());
            return json[0] == '"' ? Json.MAPPER.readValue(json, String.class) : new String(json, UTF_8);
        } catch (IOException e) {
            throw new DataException("A value of the key or of a template is not valid JSON.");
        }
    }

    /** A document that was read from an index keeps its id and its routing. Both are null for any other key. */
    private static @Nullable String originalId(@Nullable Object key) {
        return TemplateValues.holds(key, "_routing") && Envelope.field(key, "_id") instanceof String id ? id : null;
    }

    static @Nullable String originalRouting(@Nullable Object key) {
        return originalId(key) != null && Envelope.field(key, "_routing") instanceof String routing ? routing : null;
    }

    private static String digest(byte[] bytes) {
        return DIGEST_MARK + DigestUtils.sha256Hex(bytes);
    }
}
