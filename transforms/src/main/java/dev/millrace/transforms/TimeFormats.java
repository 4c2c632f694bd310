package dev.millrace.transforms;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Instants as other tools write them. */
final class TimeFormats {
    private static final DateTimeFormatter MILLIS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.ROOT);

    private TimeFormats() {}

    /** With milliseconds, as in Logstash. */
    static String inUtc(Instant instant) {
        return MILLIS.format(instant);
    }

    /** The same, but with any finer digits too. */
    static String inUtcExactly(Instant instant) {
        return instant.equals(instant.truncatedTo(ChronoUnit.MILLIS)) ? inUtc(instant) : instant.toString();
    }

    /** In whole seconds, as in go-mysql-elasticsearch. */
    static String inZone(Instant instant, ZoneId zone) {
        return SECONDS.format(instant.atZone(zone));
    }
}
