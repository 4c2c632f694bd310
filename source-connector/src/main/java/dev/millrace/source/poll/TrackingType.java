package dev.millrace.source.poll;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of tracking value. A time counts as the milliseconds that its digits mean in UTC, whatever its zone. */
enum TrackingType {
    NUMBER,
    DATE,
    DATETIME,
    TIMESTAMP;

    static final long DAY_MILLIS = 86_400_000;

    private static final long SECOND_MILLIS = 1_000;
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d):(\\d\\d):(\\d\\d(?:\\.\\d{1,6})?)(?:Z|[+-][\\d:]+)?)?");
    private static final DateTimeFormatter DAYS = DateTimeFormatter.ofPattern("uuuu-MM-dd", Locale.ROOT);
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final long YEAR_1000 =
            LocalDateTime.of(1000, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC) * SECOND_MILLIS;

    static Optional<TrackingType> of(String dataType) {
        return Optional.ofNullable(
                switch (dataType) {
                    case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" -> NUMBER;
                    case "date" -> DATE;
                    case "datetime" -> DATETIME;
                    case "timestamp" -> TIMESTAMP;
                    default -> null;
                });
    }

    long tickMillis() {
        return this == DATE ? DAY_MILLIS : SECOND_MILLIS;
    }

    /**
     * Parses a value. A date that no calendar has counts as the nearest end of a month, which keeps the order.
     *
     * @throws IllegalArgumentException if the text is no value of this type
     */
    BigDecimal read(String text) {
        if (this == NUMBER) {
            return new BigDecimal(text);
        }
        Matcher time = TIME.matcher(text);
        if (!time.matches() || part(time, 2) > 12) {
            throw new IllegalArgumentException("not a time");
        }
        YearMonth month = YearMonth.of(part(time, 1), Math.max(1, part(time, 2)));
        int day = part(time, 2) == 0 ? 0 : part(time, 3);
        long days = month.atDay(1).toEpochDay() + Math.min(Math.max(0, day - 1), month.lengthOfMonth());
        BigDecimal midnight = BigDecimal.valueOf(days * DAY_MILLIS);
        if (time.group(4) == null || !month.isValidDay(day)) {
            return midnight;
        }
        BigDecimal seconds =
                new BigDecimal(time.group(6)).add(BigDecimal.valueOf(part(time, 4) * 3600L + part(time, 5) * 60L));
        return midnight.add(seconds.movePointRight(3));
    }

    /** Formats a time, rounded down. One that is too early for the type becomes the zero date. */
    String textOf(long millis) {
        if (millis < (this == TIMESTAMP ? SECOND_MILLIS : YEAR_1000)) {
            return this == DATE ? "0000-00-00" : "0000-00-00 00:00:00";
        }
        return (this == DATE ? DAYS : SECONDS)
                .format(LocalDateTime.ofEpochSecond(Math.floorDiv(millis, SECOND_MILLIS), 0, ZoneOffset.UTC));
    }

    /** A {@code :sql_last_value} that lets rows of this value through. The lowest is Logstash's first: 0, or 1970. */
    Object lastValueBelow(@Nullable BigDecimal value) {
        BigDecimal step = this == NUMBER ? BigDecimal.ONE : BigDecimal.valueOf(SECOND_MILLIS);
        BigDecimal below =
                value == null ? BigDecimal.ZERO : value.subtract(step).max(BigDecimal.ZERO);
        return this == NUMBER ? below : DATETIME.textOf(below.longValue());
    }

    private static int part(Matcher time, int group) {
        return Integer.parseInt(time.group(group));
    }
}
