package dev.millrace.elasticsearch;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The setting that says for how long an index remembers a deleted document's version, and so refuses older writes. */
public final class GcDeletes {
    public static final String SETTING = "index.gc_deletes";

    private static final Duration DEFAULT = Duration.ofMinutes(1);
    private static final Pattern TIME = Pattern.compile("(\\d{1,18})\\s*([a-z]+)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "nanos", ChronoUnit.NANOS,
            "micros", ChronoUnit.MICROS,
            "ms", ChronoUnit.MILLIS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    private GcDeletes() {}

    /** An empty text means that the index does not set it. The server takes only 0 and -1 without a unit. */
    public static Duration parse(String text) {
        Matcher time = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (time.matches()) {
            return Duration.of(Long.parseLong(time.group(1)), UNITS.getOrDefault(time.group(2), ChronoUnit.MILLIS));
        }
        return text.isEmpty() ? DEFAULT : Duration.ZERO;
    }
}
