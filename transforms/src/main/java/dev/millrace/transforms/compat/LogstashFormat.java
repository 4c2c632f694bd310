package dev.millrace.transforms.compat;

import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.DateFormats;
import dev.millrace.transforms.value.FieldConversion;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Writes instants and columns as Logstash does. */
public final class LogstashFormat {
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT);

    private LogstashFormat() {}

    /** Plans a column as the jdbc input writes it. A DATETIME or a DATE is taken to be in the zone. */
    public static @Nullable FieldConversion plan(Schema column, ZoneId zone) {
        return switch (ValueKind.of(column)) {
            case DATE, DATETIME, TIMESTAMP -> {
                DateFormats iso = new DateFormats("iso8601", zone, Locale.ROOT);
                yield FieldConversion.of(column, ValueKind.TIMESTAMP.builder(), value -> exactly(iso.find(value)));
            }
            case JSON -> FieldConversion.of(column, ValueKind.TEXT.builder(), text -> text);
            default -> MySqlText.plan(column);
        };
    }

    static String inMillis(Instant instant) {
        return MILLIS.format(instant.atOffset(ZoneOffset.UTC));
    }

    private static @Nullable String exactly(@Nullable Instant instant) {
        if (instant == null) {
            return null;
        }
        return instant.equals(instant.truncatedTo(ChronoUnit.MILLIS)) ? inMillis(instant) : instant.toString();
    }
}
