package dev.millrace.source.emit;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A row's key as a flat JSON object, in key order. Keys are equal when their bytes are. */
@SuppressWarnings("ArrayRecordComponent") // Compared by content, and never changed.
public record RowKey(byte[] json) {
    public boolean hasNull() {
        boolean quoted = false;
        for (int i = 0; i < json.length; i++) {
            if (json[i] == '\\') {
                i++;
            } else if (json[i] == '"') {
                quoted = !quoted;
            } else if (!quoted && json[i] == 'n') {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RowKey key && Arrays.equals(json, key.json);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(json);
    }

    @Override
    public String toString() {
        return new String(json, StandardCharsets.UTF_8);
    }
}
