package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The value of a change record, in Debezium's shape. */
public final class Envelope {
    public static final String BEFORE = "before";
    public static final String AFTER = "after";
    public static final String SOURCE = "source";
    public static final String OP = "op";
    public static final String TS_MS = "ts_ms";

    private static final String SUFFIX = ".Envelope";

    private final RowType type;

    /** {@code name} is the stem of the schemas' names, and {@code row} comes from {@link #row}. */
    public Envelope(String name, Schema row) {
        type = new RowType(schema(name, row));
    }

    /** Starts the schema of the {@code before} and {@code after} rows. */
    public static SchemaBuilder row(String name) {
        return SchemaBuilder.struct().name(name + ".Value").optional();
    }

    /** Whether a struct or a map has an envelope's fields, whether Millrace or Debezium wrote it. */
    public static boolean is(@Nullable Object value) {
        if (value instanceof Struct struct) {
            return struct instanceof Row row ? row.type().isEnvelope : is(struct.schema());
        }
        return value instanceof Map<?, ?> map
                && map.get(OP) instanceof String
                && map.get(SOURCE) instanceof Map<?, ?>
                && (map.containsKey(AFTER) || map.containsKey(BEFORE));
    }

    public static boolean is(Schema schema) {
        return schema.type() == Schema.Type.STRUCT
                && schema.field(OP) != null
                && schema.field(BEFORE) != null
                && schema.field(AFTER) != null
                && schema.field(SOURCE) != null
                && schema.field(SOURCE).schema().type() == Schema.Type.STRUCT;
    }

    /** Returns a field of a struct or a map, or null if there is no such field or the holder is neither. */
    public static @Nullable Object field(@Nullable Object holder, String name) {
        if (holder instanceof Struct struct) {
            Field field = struct.schema().field(name);
            return field == null ? null : Row.valueOf(struct, field);
        }
        return holder instanceof Map<?, ?> map ? map.get(name) : null;
    }

    public Schema schema() {
        return type.schema();
    }

    static Schema schema(String name, Schema row) {
        return SchemaBuilder.struct()
                .name(name + SUFFIX)
                .field(BEFORE, row)
                .field(AFTER, row)
                .field(SOURCE, SourceBlock.SCHEMA)
                .field(OP, Schema.STRING_SCHEMA)
                .field(TS_MS, Schema.OPTIONAL_INT64_SCHEMA)
                .build();
    }

    /** {@code emittedMillis} is the worker's clock; the source block has the server's. */
    public Row of(Op op, @Nullable Struct before, @Nullable Struct after, Struct source, Long emittedMillis) {
        return type.fromValues(before, after, source, op.code(), emittedMillis);
    }

    /** Builds a change without a schema, around a JSON object of any shape. */
    public static Map<String, ?> untyped(
            Op op, byte @Nullable [] after, Row source, long emittedMillis, JsonBuffer buffer) {
        try {
            JsonGenerator out = buffer.start();
            out.writeStartObject();
            out.writeNullField(BEFORE);
            out.writeFieldName(AFTER);
            UntypedCodec.INSTANCE.write(after == null ? null : new JsonMap(after), buffer);
            out.writeFieldName(SOURCE);
            source.type().write(source, buffer);
            out.writeStringField(OP, op.code());
            out.writeNumberField(TS_MS, emittedMillis);
            out.writeEndObject();
            return new JsonMap(buffer.take());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the stem of the schema's name if {@link #schema} would rebuild the schema from it, and otherwise null. */
    static @Nullable String nameIfPlain(Schema schema) {
        if (!is(schema) || schema.name() == null || !schema.name().endsWith(SUFFIX)) {
            return null;
        }
        Schema after = schema.field(AFTER).schema();
        if (after.type() != Schema.Type.STRUCT) {
            return null;
        }
        String name = schema.name().substring(0, schema.name().length() - SUFFIX.length());
        SchemaBuilder row = row(name);
        after.fields().forEach(field -> row.field(field.name(), field.schema()));
        return schema(name, row.build()).equals(schema) ? name : null;
    }
}
