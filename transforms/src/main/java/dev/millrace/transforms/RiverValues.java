package dev.millrace.transforms;

import dev.millrace.core.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Writes columns as go-mysql-elasticsearch does, for an index that it filled. A second pass changes nothing. */
public final class RiverValues<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String LISTS = "lists";
    private static final String DATES = "dates";

    @Override
    void define(Settings settings) {
        settings.timezone("The zone of the river's process.")
                .text(LISTS, "", FieldPath::parseAll, "The columns with the modifier `list`, separated by commas.")
                .text(DATES, "", FieldPath::parseAll, "The columns with the modifier `date`, separated by commas.");
    }

    @Override
    void describe(AbstractConfig config, Rule row) {
        ZoneId zone = Settings.zone(config.getString(Settings.TIMEZONE));
        DateFormats iso = new DateFormats("iso8601", zone, Locale.ROOT);
        DateFormats seconds = new DateFormats("epoch_second", zone, Locale.ROOT);
        for (FieldPath field : FieldPath.parseAll(config.getString(DATES))) {
            row.convert(field, column -> column != null && isInteger(column) ? toTime(column, seconds, zone) : null);
        }
        row.edit(layout -> layout.convertEach(name -> column -> column == null ? null : plan(column, iso, zone)));
        FieldPath.parseAll(config.getString(LISTS)).forEach(field -> row.convert(field, RiverValues::toList));
    }

    private static boolean isInteger(Schema column) {
        return List.of(Kind.INT8, Kind.INT16, Kind.INT32, Kind.INT64).contains(Kind.of(column));
    }

    private static @Nullable Conversion plan(Schema column, DateFormats iso, ZoneId zone) {
        return switch (Kind.of(column)) {
            case DATETIME, TIMESTAMP -> toTime(column, iso, zone);
            case BOOLEAN -> Conversion.of(column, Kind.INT32.builder(), (bit, onInvalid) -> (Boolean) bit ? 1 : 0);
            default -> PlainText.plan(column);
        };
    }

    private static Conversion toTime(Schema column, DateFormats format, ZoneId zone) {
        return Conversion.of(column, Kind.DATETIME.builder(), (value, onInvalid) -> {
            Instant instant = format.find(value);
            return instant == null ? null : Times.inZone(instant, zone);
        });
    }

    private static @Nullable Conversion toList(@Nullable Schema column) {
        return !Values.mayBeText(column)
                ? null
                : Conversion.of(
                        column,
                        SchemaBuilder.array(Kind.STRING.builder().build()),
                        (value, onInvalid) -> value instanceof String text ? List.of(text.split(",", -1)) : value);
    }
}
