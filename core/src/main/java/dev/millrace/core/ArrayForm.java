package dev.millrace.core;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class ArrayForm extends Form {
    private final Form element;

    ArrayForm(Form element) {
        this.element = element;
    }

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        json.out().writeStartArray();
        for (Object item : (Collection<?>) value) {
            element.write(item, json);
        }
        json.out().writeEndArray();
    }

    @Override
    Object readPresent(JsonParser in, byte[] source, int base) throws IOException {
        expect(in, JsonToken.START_ARRAY);
        List<@Nullable Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            items.add(element.read(in, source, base));
        }
        return items;
    }
}
