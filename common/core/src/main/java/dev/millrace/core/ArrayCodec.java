package dev.millrace.core;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes and reads a list as a JSON array. */
final class ArrayCodec extends JsonCodec {
    private final JsonCodec element;

    ArrayCodec(JsonCodec element) {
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
    Object readPresent(JsonCursor in) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        for (boolean more = in.enter('[', ']'); more; more = in.another(']')) {
            items.add(element.read(in));
        }
        return items;
    }
}
