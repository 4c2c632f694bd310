package dev.millrace.sink.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.JsonCursor;
import dev.millrace.sink.api.model.OriginField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * While an index waits for its successor, a row may have a value that only the successor can take. The old index then
 * gets the row with those fields as a text inside {@code _origin}, so that it stays current and still has every value.
 */
public final class HeldFields {
    private static final byte[] MARK = ("\"" + OriginField.HELD + "\"").getBytes(UTF_8);

    private HeldFields() {}

    /** Takes a whole document, with its origin. */
    public static byte[] hold(byte[] source, Set<String> names, long revision) {
        Map<String, byte[]> fields = JsonFields.split(source);
        Map<String, byte[]> origin = JsonFields.split(Objects.requireNonNull(fields.get(OriginField.NAME)));
        Map<String, byte[]> held = new LinkedHashMap<>(fields);
        held.keySet().retainAll(names);
        fields.keySet().removeAll(names);
        origin.remove(OriginField.HASH);
        origin.put(OriginField.REVISION, Long.toString(-revision).getBytes(UTF_8));
        origin.put(OriginField.HELD, JsonFields.quote(new String(JsonFields.join(held), UTF_8)));
        fields.put(OriginField.NAME, JsonFields.join(origin));
        return JsonFields.join(fields);
    }

    /** Returns the document with its held fields back in place. */
    public static byte[] restore(byte[] source) {
        if (!hasMark(source)) {
            return source;
        }
        Map<String, byte[]> fields = JsonFields.split(source);
        byte[] stored = fields.remove(OriginField.NAME);
        Map<String, byte[]> origin = stored == null || stored[0] != '{' ? new HashMap<>() : JsonFields.split(stored);
        byte[] held = origin.remove(OriginField.HELD);
        if (held == null) {
            return source;
        }
        try {
            JsonFields.split(new JsonCursor(held).string().getBytes(UTF_8)).forEach(fields::putIfAbsent);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        origin.remove(OriginField.REVISION);
        fields.put(OriginField.NAME, JsonFields.join(origin));
        return JsonFields.join(fields);
    }

    private static boolean hasMark(byte[] source) {
        for (int at = source.length - MARK.length; at >= 0; at--) {
            if (source[at + 1] == MARK[1] && Arrays.equals(source, at, at + MARK.length, MARK, 0, MARK.length)) {
                return true;
            }
        }
        return false;
    }
}
