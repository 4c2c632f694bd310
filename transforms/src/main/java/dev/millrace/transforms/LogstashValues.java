package dev.millrace.transforms;

import dev.millrace.core.Kind;
import java.time.Instant;
import java.util.Locale;
import org.apache.kafka.common.config.AbstractConfig;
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
    void define(Settings settings) {
        settings.timezone("The zone in which `DATETIME` and `DATE` columns are meant.")
                .choice(NAMES, Names.LOWERCASE, "What becomes of the columns' names: `lowercase` or `unchanged`.");
    }

    @Override
    void describe(AbstractConfig config, Rule row) {
        DateFormats iso = new DateFormats("iso8601", Settings.zone(config.getString(Settings.TIMEZONE)), Locale.ROOT);
        row.edit(layout -> layout.convertEach(name -> column -> column == null ? null : plan(column, iso)));
        if (Settings.choose(Names.class, config.getString(NAMES)) == Names.LOWERCASE) {
            row.edit(layout -> layout.renameEach(name -> name.toLowerCase(Locale.ROOT)));
        }
    }

    private static @Nullable Conversion plan(Schema column, DateFormats iso) {
        return switch (Kind.of(column)) {
            case DATE, DATETIME, TIMESTAMP ->
                Conversion.of(column, Kind.TIMESTAMP.builder(), (value, onInvalid) -> {
                    Instant instant = iso.find(value);
                    return instant == null ? null : Times.inUtcExactly(instant);
                });
            case JSON -> Conversion.of(column, Kind.TEXT.builder(), (text, onInvalid) -> text);
            default -> PlainText.plan(column);
        };
    }
}
