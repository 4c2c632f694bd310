package dev.millrace.core;

import java.io.IOException;
import java.time.DateTimeException;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one schema as JSON. Build a codec once and keep it. It is thread-safe. */
public abstract class JsonCodec {
    JsonCodec() {}

    /** Without a schema, each value is written as what its class suggests, and read as maps and lists. */
    public static JsonCodec of(@Nullable Schema schema) {
        if (schema == null) {
            return UntypedCodec.INSTANCE;
        }
        return switch (schema.type()) {
            case STRUCT -> schema.equals(SourceBlock.SCHEMA) ? new SourceBlockCodec() : new RowType(schema);
            case ARRAY -> new ArrayCodec(of(schema.valueSchema()));
            case MAP -> new MapCodec(schema);
            default -> ScalarCodecs.of(schema);
        };
    }

    /** Returns the value's JSON. The array may belong to the value, so the caller must not change it. */
    public final byte[] toJson(@Nullable Object value, JsonBuffer buffer) throws IOException {
        byte[] existing = withoutGenerator(value);
        if (existing != null) {
            return existing;
        }
        buffer.start();
        write(value, buffer);
        return buffer.take();
    }

    public final void write(@Nullable Object value, JsonBuffer json) throws IOException {
        if (value == null) {
            json.out().writeNull();
        } else {
            writePresent(value, json);
        }
    }

    public final @Nullable Object read(JsonCursor in) throws IOException {
        try {
            return in.takeNull() ? null : readPresent(in);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw in.failure();
        }
    }

    /** Reads a value that must fill the rest of the input. */
    public final @Nullable Object readWhole(JsonCursor in) throws IOException {
        Object value = read(in);
        in.requireEnd();
        return value;
    }

    /** Returns the value's JSON if it is at hand, and otherwise null. */
    byte @Nullable [] withoutGenerator(@Nullable Object value) {
        return value instanceof Row row ? row.json() : value instanceof JsonMap map ? map.json() : null;
    }

    abstract void writePresent(Object value, JsonBuffer json) throws IOException;

    abstract Object readPresent(JsonCursor in) throws IOException;
}
