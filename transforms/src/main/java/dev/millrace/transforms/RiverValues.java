package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.ValueKind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Writes columns as go-mysql-elasticsearch does, for an index that it filled. A second pass changes nothing. */
public final class RiverValues<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String LISTS = "lists";
    private static final String DATES = "dates";

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone of the river's process.")
                .text(LISTS, "", FieldPath::parseAll, "The columns with the modifier `list`, separated by commas.")
                .text(DATES, "", FieldPath::parseAll, "The columns with the modifier `date`, separated by commas.");
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        ZoneId zone = config.parse(TransformSettings.TIMEZONE, SettingParsers::zone);
        DateFormats iso = new DateFormats("iso8601", zone, Locale.ROOT);
        DateFormats seconds = new DateFormats("epoch_second", zone, Locale.ROOT);
        for (FieldPath field : FieldPath.parseAll(config.getString(DATES))) {
            row.convert(field, column -> column != null && isInteger(column) ? toTime(column, seconds, zone) : null);
        }
        row.edit(layout -> layout.convertEach(name -> column -> column == null ? null : plan(column, iso, zone)));
        FieldPath.parseAll(config.getString(LISTS)).forEach(field -> row.convert(field, RiverValues::toList));
    }

    private static boolean isInteger(Schema column) {
        return List.of(ValueKind.INT8, ValueKind.INT16, ValueKind.INT32, ValueKind.INT64)
                .contains(ValueKind.of(column));
    }

    private static @Nullable FieldConversion plan(Schema column, DateFormats iso, ZoneId zone) {
        return switch (ValueKind.of(column)) {
            case DATETIME, TIMESTAMP -> toTime(column, iso, zone);
            case BOOLEAN ->
                FieldConversion.of(column, ValueKind.INT32.builder(), (bit, onInvalid) -> (Boolean) bit ? 1 : 0);
            default -> MySqlText.plan(column);
        };
    }

    private static FieldConversion toTime(Schema column, DateFormats format, ZoneId zone) {
        return FieldConversion.of(column, ValueKind.DATETIME.builder(), (value, onInvalid) -> {
            Instant instant = format.find(value);
            return instant == null ? null : TimeFormats.inZone(instant, zone);
        });
    }

    private static @Nullable FieldConversion toList(@Nullable Schema column) {
        return !FieldValues.mayBeText(column)
                ? null
                : FieldConversion.of(
                        column,
                        SchemaBuilder.array(ValueKind.STRING.builder().build()),
                        (value, onInvalid) -> value instanceof String text ? List.of(text.split(",", -1)) : value);
    }
}
