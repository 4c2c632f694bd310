package dev.millrace.core;

import java.io.IOException;
import java.time.DateTimeException;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** How the values of one schema stand in JSON. Compile it once and keep it; any thread may use it. */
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

    /** The JSON of a value that stands alone. It may be the value's own array, so nobody may change it. */
    public final byte[] toJson(@Nullable Object value, JsonBuffer buffer) throws IOException {
        byte[] atHand = value instanceof Row row ? row.json() : value instanceof JsonMap map ? map.json() : null;
        if (atHand != null) {
            return atHand;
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

    abstract void writePresent(Object value, JsonBuffer json) throws IOException;

    abstract Object readPresent(JsonCursor in) throws IOException;
}
