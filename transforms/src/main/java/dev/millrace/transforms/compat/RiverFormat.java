package dev.millrace.transforms.compat;

import dev.millrace.core.Row;
import dev.millrace.core.TopicNaming;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.DateFormats;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes ids and columns as go-mysql-elasticsearch does. */
public record RiverFormat(ZoneId zone) {
    private static final Set<ValueKind> INTEGERS =
            Set.of(ValueKind.INT8, ValueKind.INT16, ValueKind.INT32, ValueKind.INT64);
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.ROOT);

    /** Returns null if a column of the key is NULL. The river stopped at such a row, so there is no id to keep. */
    public @Nullable String id(Struct key) {
        StringJoiner id = new StringJoiner(":");
        for (Field field : TopicNaming.keyColumns(key.schema())) {
            Object value = Row.valueOf(key, field);
            if (value == null) {
                return null;
            }
            id.add(MySqlText.isSet(field.schema()) ? MySqlText.ofSet(value) : idPart(value, field.schema()));
        }
        return id.toString();
    }

    /** Plans a column that has no modifier. */
    public @Nullable FieldConversion plain(Schema column) {
        return switch (ValueKind.of(column)) {
            case DATETIME, TIMESTAMP -> toTime(column, "iso8601");
            case BOOLEAN -> FieldConversion.of(column, ValueKind.INT32.builder(), bit -> (Boolean) bit ? 1 : 0);
            default -> MySqlText.plan(column);
        };
    }

    /** Plans a column that has the modifier {@code date}. */
    public @Nullable FieldConversion date(@Nullable Schema column) {
        return column != null && INTEGERS.contains(ValueKind.of(column)) ? toTime(column, "epoch_second") : null;
    }

    /** Plans a column that has the modifier {@code list}. */
    public static @Nullable FieldConversion list(@Nullable Schema column) {
        return FieldConversion.ofText(
                column, SchemaBuilder.array(Schema.STRING_SCHEMA), text -> List.of(text.split(",", -1)));
    }

    private String idPart(Object value, Schema column) {
        String text = FieldValues.textOf(column).apply(value);
        return switch (ValueKind.of(column)) {
            case BYTES -> MySqlText.ofBytes(value);
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case DECIMAL, FLOAT32, FLOAT64 ->
                new BigDecimal(text).stripTrailingZeros().toPlainString();
            case DATETIME -> text.replace('T', ' ');
            case TIMESTAMP ->
                text.startsWith("0000") ? text.replace('T', ' ').replace("Z", "") : MySqlText.ofTime(text, zone);
            default -> text;
        };
    }

    private FieldConversion toTime(Schema column, String format) {
        DateFormats reader = new DateFormats(format, zone, Locale.ROOT);
        return FieldConversion.of(column, ValueKind.DATETIME.builder(), value -> {
            Instant instant = reader.find(value);
            return instant == null ? null : SECONDS.format(instant.atZone(zone));
        });
    }
}
