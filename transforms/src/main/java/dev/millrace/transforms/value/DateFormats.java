package dev.millrace.transforms.value;

import dev.millrace.core.SettingParsers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads instants by the first of several formats that fits. */
public final class DateFormats {
    /** Elasticsearch's default date format reads only the years 0 to 9999. */
    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");

    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");
    private static final int NANO_DIGITS = 9;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int DATE_LENGTH = "2024-05-06".length();
    private static final ZonedDateTime SAMPLE = ZonedDateTime.parse("2024-01-06T19:08:09Z[UTC]");
    private static final Pattern QUOTED_OR_Y = Pattern.compile("'[^']*'|Y");

    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final String list;
    private final ZoneId zone;
    private final List<Function<Object, Instant>> formats;

    public DateFormats(String list, ZoneId zone, Locale locale) {
        this.list = list;
        this.zone = zone;
        formats = SettingParsers.requireSome(SettingParsers.items(list, '\'')).stream()
                .map(name -> format(name, locale))
                .toList();
    }

    /** Parses a language tag, for the names of months and days. */
    public static Locale locale(String tag) {
        Locale locale = Locale.forLanguageTag(tag.replace('_', '-'));
        if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw new IllegalArgumentException("Name a language such as en, de or pt-BR.");
        }
        return locale;
    }

    public Instant read(Object value) {
        Instant instant = find(value);
        if (instant == null) {
            throw new InvalidRowException("is not a date of the years 0 to 9999 in the form " + list);
        }
        return instant;
    }

    /** Returns null if no format fits. */
    @SuppressWarnings("JavaUtilDate") // Connect's logical types are made of it.
    public @Nullable Instant find(Object value) {
        for (Function<Object, Instant> format : formats) {
            try {
                Instant instant =
                        value instanceof Date date ? Instant.ofEpochMilli(date.getTime()) : format.apply(value);
                if (!instant.isBefore(FIRST) && !instant.isAfter(LAST)) {
                    return instant;
                }
            } catch (DateTimeException | ArithmeticException | InvalidRowException e) {
                // The next format may fit.
            }
        }
        return null;
    }

    private Function<Object, Instant> format(String name, Locale locale) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "epoch_second" -> epoch(1);
            case "epoch_milli", "epoch_millis" -> epoch(1_000);
            case "epoch_micro" -> epoch(1_000_000);
            case "iso8601", "iso_8601", "iso-8601", "iso 8601" ->
                value -> resolve(ISO.parse(withT(value.toString().strip())));
            default -> {
                DateTimeFormatter pattern = pattern(name, locale);
                yield value -> resolve(pattern.parse(value.toString().strip()));
            }
        };
    }

    private static Function<Object, Instant> epoch(long perSecond) {
        return value -> {
            if (value instanceof Long || value instanceof Integer) {
                long count = ((Number) value).longValue();
                return Instant.ofEpochSecond(count / perSecond, count % perSecond * (NANOS_PER_SECOND / perSecond));
            }
            BigDecimal seconds =
                    FieldValues.number(value).divide(BigDecimal.valueOf(perSecond), NANO_DIGITS, RoundingMode.FLOOR);
            BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
            return Instant.ofEpochSecond(
                    whole.longValueExact(),
                    seconds.subtract(whole).unscaledValue().longValueExact());
        };
    }

    /** SQL puts a space between date and time. */
    private static String withT(String text) {
        return text.startsWith(" ", DATE_LENGTH)
                ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
                : text;
    }

    private DateTimeFormatter pattern(String pattern, Locale locale) {
        // In Logstash's patterns YYYY is the plain year, and without a week it can mean nothing else.
        boolean hasWeek = QUOTED_OR_Y.matcher(pattern).replaceAll("").contains("w");
        String plain = hasWeek
                ? pattern
                : QUOTED_OR_Y.matcher(pattern).replaceAll(found -> found.group().equals("Y") ? "y" : "$0");
        try {
            DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(plain)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(locale)
                    .withResolverStyle(ResolverStyle.STRICT);
            resolve(formatter.parse(formatter.format(SAMPLE)));
            return formatter;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    "'" + pattern
                            + "' is neither epoch_second, epoch_milli, epoch_micro, iso8601 nor a pattern for an instant ("
                            + e.getMessage() + "). Write a comma that is part of a pattern as ','",
                    e);
        }
    }

    private Instant resolve(TemporalAccessor parsed) {
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null && hasAny(parsed, ChronoField::isTimeBased)) {
            throw new DateTimeException("the hour is not clear; HH is the hour of the day, hh needs a");
        }
        ZoneId named = parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset.from(parsed)
                : parsed.query(TemporalQueries.zoneId());
        return dateOf(parsed)
                .atTime(Objects.requireNonNullElse(time, LocalTime.MIDNIGHT))
                .atZone(Objects.requireNonNullElse(named, zone))
                .toInstant();
    }

    /** A year or a month alone stands for its first day. */
    private static LocalDate dateOf(TemporalAccessor parsed) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date != null) {
            return date;
        } else if (!parsed.isSupported(ChronoField.YEAR)
                || hasAny(parsed, field -> field.isTimeBased() || field.getBaseUnit() == ChronoUnit.DAYS)) {
            throw new DateTimeException("the year, month or day is missing");
        }
        int month = parsed.isSupported(ChronoField.MONTH_OF_YEAR) ? parsed.get(ChronoField.MONTH_OF_YEAR) : 1;
        return LocalDate.of(parsed.get(ChronoField.YEAR), month, 1);
    }

    private static boolean hasAny(TemporalAccessor parsed, Predicate<ChronoField> wanted) {
        return Arrays.stream(ChronoField.values()).filter(wanted).anyMatch(parsed::isSupported);
    }
}
