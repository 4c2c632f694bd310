package dev.millrace.sink.event;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Date;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;

/** Reads a field as a point in time. */
public final class DateFields {
    private static final Pattern MILLIS = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalEnd()
            .appendPattern("[XXXXX]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT);

    private DateFields() {}

    /** Whether the text starts like a date that no calendar has, such as MySQL's zero date. */
    public static boolean isImpossible(String text) {
        Matcher date = DATE.matcher(text);
        try {
            if (date.lookingAt()) {
                DateTimeFormatter.ISO_LOCAL_DATE.parse(date.group());
            }
            return false;
        } catch (DateTimeException e) {
            return true;
        }
    }

    /** A number counts milliseconds, and a time without an offset is taken as it stands. */
    @SuppressWarnings("JavaUtilDate") // Connect's logical types are made of it.
    public static OffsetDateTime of(Object value, String field) {
        String text = value instanceof Date date ? Long.toString(date.getTime()) : value.toString();
        try {
            return MILLIS.matcher(text).matches()
                    ? Instant.ofEpochMilli(Long.parseLong(text)).atOffset(ZoneOffset.UTC)
                    : OffsetDateTime.parse(text.replace(' ', 'T'), ISO);
        } catch (DateTimeException e) {
            throw new DataException(field + " holds neither an ISO date nor milliseconds since 1970.");
        }
    }
}
