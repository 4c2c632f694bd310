package dev.millrace.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Struct} that is backed by its JSON. The JSON is parsed only when someone asks for a field, so passing a row on
 * just copies bytes. Struct's own methods use a private array, which is why all of them are overridden.
 */
public final class Row extends Struct {
    /** Struct makes an array for its schema's values, which would go unused. */
    private static final Schema NO_FIELDS = SchemaBuilder.struct().build();

    private final RowType type;
    private final int offset;
    private final int length;
    private byte @Nullable [] json;
    private @Nullable Object @Nullable [] values;

    /** A row has JSON, values or both. It may have both only if the values cannot change unseen. */
    Row(RowType type, byte @Nullable [] json, int offset, int length, @Nullable Object @Nullable [] values) {
        super(NO_FIELDS);
        this.type = type;
        this.json = json;
        this.offset = offset;
        this.length = length;
        this.values = values;
    }

    /** Returns a field of any struct. Unlike {@link Struct#get}, it never puts a default in place of a real NULL. */
    public static @Nullable Object valueOf(Struct struct, Field field) {
        if (struct instanceof Row row) {
            return row.values()[field.index()];
        }
        boolean defaultHidesNull =
                field.schema().defaultValue() != null && field.schema().isOptional();
        return defaultHidesNull ? struct.getWithoutDefault(field.name()) : struct.get(field);
    }

    public RowType type() {
        return type;
    }

    /** Returns the row's JSON, or null if the row has only values. */
    byte @Nullable [] json() {
        return json == null || length == json.length ? json : Arrays.copyOfRange(json, offset, offset + length);
    }

    /** Writes the row's JSON, and returns false if the row has only values. */
    boolean copyJsonTo(JsonBuffer buffer) throws IOException {
        if (json != null) {
            buffer.raw(json, offset, length);
        }
        return json != null;
    }

    @Nullable
    Object[] values() {
        if (values == null) {
            values = type.readFields(Objects.requireNonNull(json), offset, length);
            if (type.holdsMutableValues) {
                json = null; // A change inside one of the values would not show in the JSON.
            }
        }
        return values;
    }

    private Field field(String name) {
        Field field = schema().field(name);
        if (field == null) {
            throw new DataException(name + " is not a field of this record.");
        }
        return field;
    }

    private <T> @Nullable T typed(String name, Class<T> wanted) {
        Object value = get(name);
        if (value != null && !wanted.isInstance(value)) {
            throw new DataException(name + " is not of type " + wanted.getSimpleName() + ".");
        }
        return wanted.cast(value);
    }

    @Override
    public Schema schema() {
        return type.schema();
    }

    @Override
    public @Nullable Object get(Field field) {
        return values()[field.index()];
    }

    @Override
    public @Nullable Object get(String name) {
        return get(field(name));
    }

    @Override
    public @Nullable Object getWithoutDefault(String name) {
        return get(name);
    }

    @Override
    public @Nullable Byte getInt8(String name) {
        return typed(name, Byte.class);
    }

    @Override
    public @Nullable Short getInt16(String name) {
        return typed(name, Short.class);
    }

    @Override
    public @Nullable Integer getInt32(String name) {
        return typed(name, Integer.class);
    }

    @Override
    public @Nullable Long getInt64(String name) {
        return typed(name, Long.class);
    }

    @Override
    public @Nullable Float getFloat32(String name) {
        return typed(name, Float.class);
    }

    @Override
    public @Nullable Double getFloat64(String name) {
        return typed(name, Double.class);
    }

    @Override
    public @Nullable Boolean getBoolean(String name) {
        return typed(name, Boolean.class);
    }

    @Override
    public @Nullable String getString(String name) {
        return typed(name, String.class);
    }

    @Override
    public @Nullable Struct getStruct(String name) {
        return typed(name, Struct.class);
    }

    @Override
    public byte @Nullable [] getBytes(String name) {
        return get(name) instanceof ByteBuffer buffer ? Utils.toArray(buffer) : typed(name, byte[].class);
    }

    @Override
    @SuppressWarnings("unchecked") // As in Struct, the caller vouches for the elements.
    public <T> @Nullable List<T> getArray(String name) {
        return typed(name, List.class);
    }

    @Override
    @SuppressWarnings("unchecked") // As in Struct, the caller vouches for the entries.
    public <K, V> @Nullable Map<K, V> getMap(String name) {
        return typed(name, Map.class);
    }

    @Override
    public Struct put(String name, @Nullable Object value) {
        return put(field(name), value);
    }

    @Override
    public Struct put(Field field, @Nullable Object value) {
        ConnectSchema.validateValue(field.name(), field.schema(), value);
        values()[field.index()] = value;
        json = null;
        return this;
    }

    /** JSON was written from the schema, so it is not parsed just to be checked. */
    @Override
    public void validate() {
        if (json == null) {
            schema().fields().forEach(field -> ConnectSchema.validateValue(field.name(), field.schema(), get(field)));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && schema().equals(row.schema()) && Arrays.deepEquals(values(), row.values());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values());
    }

    /** Returns the same text as Struct does, since StringConverter makes message keys of it. */
    @Override
    public String toString() {
        return schema().fields().stream()
                .filter(field -> get(field) != null)
                .map(field -> field.name() + "=" + get(field))
                .collect(Collectors.joining(",", "Struct{", "}"));
    }
}
