package dev.millrace.sink.foreign;

import static dev.millrace.sink.foreign.ValueConversion.to;

import dev.millrace.core.Row;
import dev.millrace.core.ValueKind;
import dev.millrace.sink.event.RecordValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Renders Debezium's logical types as our source renders the same columns. */
final class DebeziumTypes {
    private static final String PREFIX = "io.debezium.";
    /** Debezium adds these where {@code column.propagate.source.type} asks for them. */
    private static final String SOURCE_TYPE = "__debezium.source.column.type";

    private static final String SOURCE_LENGTH = "__debezium.source.column.length";
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private DebeziumTypes() {}

    /** A schema without logical types stays the same object, and keeps its values. */
    static ValueConversion of(Schema schema) {
        ValueConversion logical = schema.name() != null && schema.name().startsWith(PREFIX) ? logical(schema) : null;
        if (logical != null) {
            return logical;
        }
        return switch (schema.type()) {
            case STRUCT -> struct(schema);
            case ARRAY -> array(schema);
            default -> ValueConversion.none(schema);
        };
    }

    private static @Nullable ValueConversion logical(Schema schema) {
        return switch (schema.name().substring(PREFIX.length())) {
            case "time.Date" ->
                to(ValueKind.DATE, days -> LocalDate.ofEpochDay((Integer) days).toString());
            case "time.Timestamp" -> dateTime(schema, ChronoUnit.MILLIS, 3);
            case "time.MicroTimestamp" -> dateTime(schema, ChronoUnit.MICROS, 6);
            case "time.NanoTimestamp" -> dateTime(schema, ChronoUnit.NANOS, 9);
            case "time.Time" -> time(schema, ChronoUnit.MILLIS, 3);
            case "time.MicroTime" -> time(schema, ChronoUnit.MICROS, 6);
            case "time.NanoTime" -> time(schema, ChronoUnit.NANOS, 9);
            case "time.ZonedTimestamp" -> to(ValueKind.TIMESTAMP, text -> text);
            case "time.IsoDate" -> to(ValueKind.DATE, DebeziumTypes::withoutZone);
            case "time.IsoTimestamp" -> to(ValueKind.DATETIME, DebeziumTypes::withoutZone);
            case "time.IsoTime" -> to(ValueKind.KEYWORD, DebeziumTypes::withoutZone);
            case "time.Year" -> ValueConversion.toYear(year -> ((Number) year).shortValue());
            case "time.ZonedTime", "time.Interval", "data.Enum", "data.Uuid", "data.Ltree" ->
                to(ValueKind.KEYWORD, text -> text);
            case "data.Json" -> to(ValueKind.JSON, text -> text.equals("") ? null : text);
            case "data.EnumSet" ->
                ValueConversion.toLabels(text -> text.equals("") ? List.of() : List.of(((String) text).split(",", -1)));
            case "data.Bits" -> bits(schema);
            case "data.VariableScaleDecimal" -> to(ValueKind.DECIMAL, value -> decimal((Struct) value));
            case "data.geometry.Point", "data.geometry.Geometry", "data.geometry.Geography" ->
                to(ValueKind.GEOMETRY, value -> geometry((Struct) value));
            default -> null;
        };
    }

    private static ValueConversion struct(Schema schema) {
        List<Field> fields = schema.fields();
        List<ValueConversion> each =
                fields.stream().map(field -> of(field.schema())).toList();
        if (IntStream.range(0, each.size())
                .allMatch(i -> each.get(i).schema().equals(fields.get(i).schema()))) {
            return ValueConversion.none(schema);
        }
        var row = new ValueConversion.Fields(fields.stream().map(Field::name).toList(), each);
        return new ValueConversion(row.schema(), struct -> row.apply(i -> Row.valueOf((Struct) struct, fields.get(i))));
    }

    private static ValueConversion array(Schema schema) {
        ValueConversion element = of(schema.valueSchema());
        if (element.schema().equals(schema.valueSchema())) {
            return ValueConversion.none(schema);
        }
        return new ValueConversion(
                SchemaBuilder.array(element.schema()).optional().build(),
                values -> ((Collection<?>) values).stream().map(element::apply).toList());
    }

    private static ValueConversion dateTime(Schema schema, ChronoUnit unit, int digits) {
        int declared = declaredDigits(schema);
        return to(ValueKind.DATETIME, count -> {
            Instant moment = Instant.EPOCH.plus((Long) count, unit);
            // Debezium takes the finer units only for columns that have a fraction.
            int known = declared < 0 && digits > 3 ? digits : declared;
            return SECONDS.format(moment) + fraction(moment.get(ChronoField.NANO_OF_SECOND), known, digits);
        });
    }

    private static ValueConversion time(Schema schema, ChronoUnit unit, int digits) {
        int declared = declaredDigits(schema);
        return to(ValueKind.KEYWORD, count -> {
            Duration signed = Duration.of(((Number) count).longValue(), unit);
            Duration time = signed.abs();
            return (signed.isNegative() ? "-" : "")
                    + String.format(
                            Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart())
                    + fraction(time.toNanosPart(), declared, digits);
        });
    }

    /** The n of MySQL's DATETIME(n) or TIME(n), or -1 if the schema does not say. */
    private static int declaredDigits(Schema schema) {
        Map<String, String> parameters = Objects.requireNonNullElse(schema.parameters(), Map.of());
        String length = parameters.getOrDefault(SOURCE_LENGTH, "0");
        boolean known = parameters.getOrDefault(SOURCE_TYPE, "").matches("DATETIME|TIME") && length.matches("[0-6]");
        return known ? Integer.parseInt(length) : -1;
    }

    /** Formats the fraction of a second. If the column's digits are unknown, a whole second gets none. */
    private static String fraction(int nanos, int declared, int most) {
        int digits = declared >= 0 ? declared : nanos == 0 ? 0 : most;
        return digits == 0 ? "" : "." + Integer.toString(1_000_000_000 + nanos).substring(1, 1 + digits);
    }

    private static ValueConversion bits(Schema schema) {
        String length = schema.parameters() == null ? "" : schema.parameters().getOrDefault("length", "");
        if (!length.matches("[1-5]?\\d|6[0-4]")) {
            return ValueConversion.none(schema);
        }
        boolean wide = length.equals("64");
        return to(wide ? ValueKind.UINT64 : ValueKind.INT64, value -> {
            byte[] littleEndian = RecordValues.bytes(value);
            long number = 0;
            for (int i = Objects.requireNonNull(littleEndian).length - 1; i >= 0; i--) {
                number = number << 8 | Byte.toUnsignedLong(littleEndian[i]);
            }
            return wide ? Long.toUnsignedString(number) : (Object) number;
        });
    }

    private static String decimal(Struct value) {
        return new BigDecimal(new BigInteger(value.getBytes("value")), value.getInt32("scale")).toString();
    }

    private static String geometry(Struct value) {
        return ForeignGeometries.json(value.getBytes("wkb"), Objects.requireNonNullElse(value.getInt32("srid"), 0));
    }

    private static String withoutZone(Object text) {
        return ((String) text).replace("Z", "");
    }
}
