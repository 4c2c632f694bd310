package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A map is a JSON object if its keys are always strings, and otherwise an array of {@code {"key":…,"value":…}}. */
final class MapCodec extends JsonCodec {
    private final boolean asObject;
    private final JsonCodec keys;
    private final JsonCodec values;

    MapCodec(Schema schema) {
        asObject = schema.keySchema().type() == Schema.Type.STRING
                && !schema.keySchema().isOptional();
        keys = JsonCodec.of(schema.keySchema());
        values = JsonCodec.of(schema.valueSchema());
    }

    static void writeObject(Map<?, ?> map, JsonCodec values, JsonBuffer json) throws IOException {
        json.out().writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            json.out().writeFieldName(String.valueOf(entry.getKey()));
            values.write(entry.getValue(), json);
        }
        json.out().writeEndObject();
    }

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        if (asObject) {
            writeObject((Map<?, ?>) value, values, json);
            return;
        }
        JsonGenerator out = json.out();
        out.writeStartArray();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            out.writeStartObject();
            out.writeFieldName("key");
            keys.write(entry.getKey(), json);
            out.writeFieldName("value");
            values.write(entry.getValue(), json);
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    @Override
    Object readPresent(JsonCursor in) throws IOException {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        if (asObject) {
            for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
                map.put(in.name(), values.read(in));
            }
            return map;
        }
        for (boolean more = in.enter('[', ']'); more; more = in.another(']')) {
            in.require(in.enter('{', '}') && in.name().equals("key"));
            Object key = keys.read(in);
            in.require(in.another('}') && in.name().equals("value"));
            map.put(key, values.read(in));
            in.require(!in.another('}'));
        }
        return map;
    }
}
