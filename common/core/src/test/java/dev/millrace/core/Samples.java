package dev.millrace.core;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Seeded schemas of every kind, and values for them. */
final class Samples {
    private static final int[] LETTERS =
            "aZ0 ?/\\\"{}[],:\0\n\u007fé上\u2028\uffff😀".codePoints().toArray();
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final Random random;

    Samples(long seed) {
        random = new Random(seed);
    }

    Random random() {
        return random;
    }

    String text() {
        StringBuilder text = new StringBuilder();
        // Some are longer than Jackson's buffers.
        int length = random.nextInt(100) == 0 ? 5_000 : random.nextInt(8);
        random.ints(length, 0, LETTERS.length).forEach(i -> text.appendCodePoint(LETTERS[i]));
        return text.toString();
    }

    /** A change envelope, a struct or any other schema. */
    Schema message() {
        return switch (random.nextInt(3)) {
            case 0 -> Envelope.schema("t", withFields(Envelope.row("t"), 2).build());
            case 1 -> withFields(SchemaBuilder.struct(), 2).build();
            default -> schema(2);
        };
    }

    private Schema schema(int depth) {
        ValueKind kind = ValueKind.values()[random.nextInt(ValueKind.values().length)];
        SchemaBuilder schema =
                switch (kind) {
                    case ARRAY -> depth == 0 ? SchemaBuilder.int8() : SchemaBuilder.array(schema(depth - 1));
                    case MAP ->
                        depth == 0
                                ? SchemaBuilder.int8()
                                : SchemaBuilder.map(
                                        List.of(
                                                        Schema.STRING_SCHEMA,
                                                        Schema.OPTIONAL_STRING_SCHEMA,
                                                        Schema.INT32_SCHEMA)
                                                .get(random.nextInt(3)),
                                        schema(depth - 1));
                    case STRUCT ->
                        depth == 0
                                ? SchemaBuilder.struct()
                                : withFields(SchemaBuilder.struct().name(text()), depth - 1);
                    case CONNECT_DECIMAL -> Decimal.builder(3);
                    default -> kind.builder();
                };
        if (random.nextInt(5) == 0) {
            schema.version(1).parameter(text(), text());
        }
        return (random.nextBoolean() ? schema.optional() : schema).build();
    }

    private SchemaBuilder withFields(SchemaBuilder struct, int depth) {
        for (int i = random.nextInt(6); i > 0; i--) {
            struct.field(text() + i, schema(depth));
        }
        return struct;
    }

    Object value(Schema schema) {
        return switch (ValueKind.of(schema)) {
            case BOOLEAN -> random.nextBoolean();
            case INT8 -> (byte) random.nextInt();
            case INT16 -> (short) random.nextInt();
            case INT32 -> random.nextInt();
            case INT64 -> random.nextLong();
            case FLOAT32 -> pick(Float.intBitsToFloat(random.nextInt()), -0f, Float.MIN_VALUE, Float.NaN);
            case FLOAT64 -> pick(Double.longBitsToDouble(random.nextLong()), -0d, Double.NEGATIVE_INFINITY);
            case STRING, TEXT, KEYWORD, DATE, DATETIME, TIMESTAMP -> text();
            case BYTES -> new BigInteger(random.nextInt(600), random).toByteArray();
            case UINT64 -> Long.toUnsignedString(random.nextLong());
            case DECIMAL -> decimal(random.nextInt(31)).toPlainString();
            case CONNECT_DECIMAL -> decimal(3);
            case JSON, GEOMETRY ->
                pick("{\"a\":[1.10,-0,1e400,null],\"\":{}}", "\"😀\\\"\"", "18446744073709551616", "false");
            case CONNECT_DATE -> new Date(random.nextInt(-700_000, 2_900_000) * MILLIS_PER_DAY);
            case CONNECT_TIME -> new Date(random.nextLong(MILLIS_PER_DAY));
            case CONNECT_TIMESTAMP -> new Date(random.nextLong());
            case ARRAY, VECTOR ->
                Stream.generate(() -> valueOrNull(schema.valueSchema()))
                        .limit(random.nextInt(4))
                        .toList();
            case MAP -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    map.put(valueOrNull(schema.keySchema()), valueOrNull(schema.valueSchema()));
                }
                yield map;
            }
            case STRUCT, GEO_POINT -> {
                Struct struct = new Struct(schema);
                schema.fields().forEach(field -> struct.put(field, valueOrNull(field.schema())));
                yield struct;
            }
        };
    }

    /** Lists and maps in place of structs and bytes, so that equals compares the content. It reads every value. */
    static Object content(Object value) {
        if (value instanceof Struct struct) {
            return content(struct.schema().fields().stream().map(struct::get).toList());
        } else if (value instanceof List<?> list) {
            return list.stream().map(Samples::content).toList();
        } else if (value instanceof Map<?, ?> map) {
            return content(map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList());
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private Object valueOrNull(Schema schema) {
        return schema.isOptional() && random.nextInt(4) == 0 ? null : value(schema);
    }

    private BigDecimal decimal(int scale) {
        return new BigDecimal(new BigInteger(random.nextInt(216), random).subtract(BigInteger.TEN), scale);
    }

    private Object pick(Object... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
