package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** An object where the keys are always strings, and otherwise an array of {@code {"key":…,"value":…}}. */
final class MapForm extends Form {
    private final boolean asObject;
    private final Form keys;
    private final Form values;

    MapForm(Schema schema) {
        asObject = schema.keySchema().type() == Schema.Type.STRING
                && !schema.keySchema().isOptional();
        keys = Form.of(schema.keySchema());
        values = Form.of(schema.valueSchema());
    }

    static void writeObject(Map<?, ?> map, Form values, JsonBuffer json) throws IOException {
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
    Object readPresent(JsonParser in, byte[] source, int base) throws IOException {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        expect(in, asObject ? JsonToken.START_OBJECT : JsonToken.START_ARRAY);
        while (!in.nextValue().isStructEnd()) {
            if (asObject) {
                map.put(in.currentName(), values.read(in, source, base));
            } else {
                enter(in, "key");
                Object key = keys.read(in, source, base);
                enter(in, "value");
                map.put(key, values.read(in, source, base));
                in.nextToken();
                expect(in, JsonToken.END_OBJECT);
            }
        }
        return map;
    }

    private static void enter(JsonParser in, String member) throws IOException {
        if (!member.equals(in.nextFieldName())) {
            throw new JsonParseException(in, "expected " + member);
        }
        in.nextToken();
    }
}
