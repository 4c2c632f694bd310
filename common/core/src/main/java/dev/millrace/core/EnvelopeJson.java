package dev.millrace.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Joins the parts of an {@link Envelope} that are JSON already, with one copy and without a generator. */
final class EnvelopeJson {
    private static final List<String> FIELDS =
            List.of(Envelope.BEFORE, Envelope.AFTER, Envelope.SOURCE, Envelope.OP, Envelope.TS_MS);
    private static final byte[] BEFORE = ascii("{\"before\":");
    private static final byte[] AFTER = ascii(",\"after\":");
    private static final byte[] SOURCE = ascii(",\"source\":");
    private static final byte[] OP = ascii(",\"op\":\"");
    private static final byte[] TS_MS = ascii("\",\"ts_ms\":");
    private static final byte[] NULL = ascii("null");
    /** The names, the op's letter and the closing brace. */
    private static final int FIXED_BYTES = BEFORE.length + AFTER.length + SOURCE.length + OP.length + TS_MS.length + 2;

    private EnvelopeJson() {}

    /** Whether a struct has an envelope's fields and no others, in their usual order. */
    static boolean fits(Schema struct) {
        return struct.fields().stream().map(Field::name).toList().equals(FIELDS)
                && struct.field(Envelope.OP).schema().equals(Schema.STRING_SCHEMA)
                && struct.field(Envelope.TS_MS).schema().equals(Schema.OPTIONAL_INT64_SCHEMA);
    }

    /** Returns null if a part needs its codec, as after a transform has changed a row. */
    static byte @Nullable [] of(@Nullable Object[] values) {
        byte[] before = jsonOf(values[0]);
        byte[] after = jsonOf(values[1]);
        byte[] source = jsonOf(values[2]);
        if (before == null
                || after == null
                || source == null
                || !(values[3] instanceof String op && isLetter(op))
                || !(values[4] instanceof Long millis)) {
            return null;
        }
        byte[] digits = ascii(millis.toString());
        return ByteBuffer.allocate(FIXED_BYTES + before.length + after.length + source.length + digits.length)
                .put(BEFORE)
                .put(before)
                .put(AFTER)
                .put(after)
                .put(SOURCE)
                .put(source)
                .put(OP)
                .put((byte) op.charAt(0))
                .put(TS_MS)
                .put(digits)
                .put((byte) '}')
                .array();
    }

    private static byte @Nullable [] jsonOf(@Nullable Object value) {
        return value == null ? NULL : value instanceof Row row ? row.json() : null;
    }

    private static boolean isLetter(String op) {
        return op.length() == 1 && op.charAt(0) >= 'a' && op.charAt(0) <= 'z';
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
