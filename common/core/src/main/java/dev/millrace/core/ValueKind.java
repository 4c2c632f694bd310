package dev.millrace.core;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * What a value means, which decides its JSON form and its mapping. A kind travels as a schema's type and name.
 * Exact numbers and dates are strings in Connect, so that a converter without schemas garbles nothing.
 */
public enum ValueKind {
    BOOLEAN(Schema.Type.BOOLEAN, null),
    INT8(Schema.Type.INT8, null),
    INT16(Schema.Type.INT16, null),
    INT32(Schema.Type.INT32, null),
    INT64(Schema.Type.INT64, null),
    FLOAT32(Schema.Type.FLOAT32, null),
    FLOAT64(Schema.Type.FLOAT64, null),
    /** Text to search by its words, and by its exact value where that is short. */
    STRING(Schema.Type.STRING, null),
    BYTES(Schema.Type.BYTES, null),
    ARRAY(Schema.Type.ARRAY, null),
    MAP(Schema.Type.MAP, null),
    STRUCT(Schema.Type.STRUCT, null),

    /** A string of digits in Connect, and a number in JSON. */
    UINT64(Schema.Type.STRING, "dev.millrace.Uint64"),
    /** A string of digits in Connect, and a number in JSON. */
    DECIMAL(Schema.Type.STRING, "dev.millrace.Decimal"),
    /** Long text, to search by its words alone. */
    TEXT(Schema.Type.STRING, "dev.millrace.Text"),
    /** Text to search by its exact value alone. */
    KEYWORD(Schema.Type.STRING, "dev.millrace.Keyword"),
    /** {@code 2024-05-06}. */
    DATE(Schema.Type.STRING, "dev.millrace.Date"),
    /** {@code 2024-05-06T07:08:09.120}, with an offset only where a zone is configured. */
    DATETIME(Schema.Type.STRING, "dev.millrace.DateTime"),
    /** {@code 2024-05-06T07:08:09.120Z}. */
    TIMESTAMP(Schema.Type.STRING, "dev.millrace.Timestamp"),
    /** JSON text in Connect, the value itself in JSON. */
    JSON(Schema.Type.STRING, "dev.millrace.Json"),
    /** GeoJSON text in Connect, the object itself in JSON. */
    GEOMETRY(Schema.Type.STRING, "dev.millrace.Geometry"),
    /** A struct of {@code lat} and {@code lon}. */
    GEO_POINT(Schema.Type.STRUCT, "dev.millrace.GeoPoint"),
    /** An array of 32-bit floats, at most {@link #DIMENSIONS} of them. */
    VECTOR(Schema.Type.ARRAY, "dev.millrace.Vector"),

    CONNECT_DECIMAL(Schema.Type.BYTES, Decimal.LOGICAL_NAME),
    CONNECT_DATE(Schema.Type.INT32, Date.LOGICAL_NAME),
    CONNECT_TIME(Schema.Type.INT32, Time.LOGICAL_NAME),
    CONNECT_TIMESTAMP(Schema.Type.INT64, Timestamp.LOGICAL_NAME);

    /** The schema parameter that holds a vector's length. */
    public static final String DIMENSIONS = "dimensions";

    private static final Map<String, ValueKind> BY_NAME = Arrays.stream(values())
            .filter(kind -> kind.schemaName != null)
            .collect(Collectors.toMap(ValueKind::schemaName, Function.identity()));

    private final Schema.Type type;
    private final @Nullable String schemaName;

    ValueKind(Schema.Type type, @Nullable String schemaName) {
        this.type = type;
        this.schemaName = schemaName;
    }

    /** A schema whose name is not one of ours has the plain kind of its type. */
    public static ValueKind of(Schema schema) {
        ValueKind named = BY_NAME.get(schema.name());
        return named != null && named.type == schema.type()
                ? named
                : valueOf(schema.type().name());
    }

    /** Starts a schema of this kind. Plain arrays and maps need their elements: use {@link SchemaBuilder}. */
    public SchemaBuilder builder() {
        SchemaBuilder builder =
                switch (this) {
                    case GEO_POINT ->
                        SchemaBuilder.struct()
                                .field("lat", Schema.FLOAT64_SCHEMA)
                                .field("lon", Schema.FLOAT64_SCHEMA);
                    case VECTOR -> SchemaBuilder.array(Schema.FLOAT32_SCHEMA);
                    default -> SchemaBuilder.type(type);
                };
        return schemaName == null ? builder : builder.name(schemaName);
    }

    @Nullable
    String schemaName() {
        return schemaName;
    }
}
