package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.ValueKind;
import java.time.Instant;
import java.util.Locale;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Names and writes columns as Logstash's jdbc input does, for an index that it filled. */
public final class LogstashValues<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String NAMES = "names";

    private enum Names {
        LOWERCASE,
        UNCHANGED
    }

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone in which `DATETIME` and `DATE` columns are meant.")
                .choice(NAMES, Names.LOWERCASE, "What becomes of the columns' names: `lowercase` or `unchanged`.");
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        DateFormats iso =
                new DateFormats("iso8601", config.parse(TransformSettings.TIMEZONE, SettingParsers::zone), Locale.ROOT);
        row.edit(layout -> layout.convertEach(name -> column -> column == null ? null : plan(column, iso)));
        if (config.choice(NAMES, Names.class) == Names.LOWERCASE) {
            row.edit(layout -> layout.renameEach(name -> name.toLowerCase(Locale.ROOT)));
        }
    }

    private static @Nullable FieldConversion plan(Schema column, DateFormats iso) {
        return switch (ValueKind.of(column)) {
            case DATE, DATETIME, TIMESTAMP ->
                FieldConversion.of(column, ValueKind.TIMESTAMP.builder(), (value, onInvalid) -> {
                    Instant instant = iso.find(value);
                    return instant == null ? null : TimeFormats.inUtcExactly(instant);
                });
            case JSON -> FieldConversion.of(column, ValueKind.TEXT.builder(), (text, onInvalid) -> text);
            default -> MySqlText.plan(column);
        };
    }
}
