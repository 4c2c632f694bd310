package dev.millrace.core;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Date;
import java.util.EnumMap;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;

/** The codec of values that come without a schema. */
final class UntypedCodec extends JsonCodec {
    static final JsonCodec INSTANCE = new UntypedCodec();

    private final JsonCodec arrays = new ArrayCodec(this);
    private final JsonCodec decimals = ScalarCodecs.of(Decimal.schema(0));
    private final JsonCodec instants = ScalarCodecs.of(Timestamp.SCHEMA);
    private final Map<Schema.Type, JsonCodec> primitives = new EnumMap<>(Schema.Type.class);

    private UntypedCodec() {
        for (Schema.Type type : Schema.Type.values()) {
            if (type.isPrimitive()) {
                primitives.put(type, ScalarCodecs.of(SchemaBuilder.type(type).build()));
            }
        }
    }

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        byte[] existing = value instanceof JsonMap raw ? raw.json() : null;
        if (existing != null) {
            json.raw(existing, 0, existing.length);
        } else if (value instanceof Map<?, ?> map) {
            MapCodec.writeObject(map, this, json);
        } else if (value instanceof BigInteger number) {
            json.out().writeNumber(number);
        } else {
            codecOf(value).writePresent(value, json);
        }
    }

    private JsonCodec codecOf(Object value) {
        if (value instanceof Collection<?>) {
            return arrays;
        } else if (value instanceof BigDecimal) {
            return decimals;
        } else if (value instanceof Date) {
            return instants;
        } else if (value instanceof Struct struct) {
            return struct instanceof Row row ? row.type() : JsonCodec.of(struct.schema());
        }
        JsonCodec primitive = primitives.get(ConnectSchema.schemaType(value.getClass()));
        if (primitive == null) {
            throw new DataException("A " + value.getClass().getName() + " is not a Connect value.");
        }
        return primitive;
    }

    @Override
    Object readPresent(JsonCursor in) throws IOException {
        return in.decode(value -> Json.MAPPER.readValue(value, Object.class));
    }
}
