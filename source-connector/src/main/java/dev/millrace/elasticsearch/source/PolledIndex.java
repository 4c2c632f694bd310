package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One concrete index.
 *
 * @param filter that of the aliases through which it is read, or a missing node
 * @param maxPage the most hits that one search may ask for
 * @param refreshMillis how long a document may take to become searchable
 */
record PolledIndex(String name, String uuid, int shards, JsonNode filter, int maxPage, long refreshMillis) {
    static final String SETTINGS = "index.uuid,index.number_of_shards,index.max_result_window,index.refresh_interval";

    private static final int DEFAULT_MAX_PAGE = 10_000;
    private static final Pattern TIME = Pattern.compile("(?i)(\\d{1,9})\\s*(ms|s|m|h|d)");

    /** From its flat {@link #SETTINGS}. */
    static PolledIndex of(String name, JsonNode settings, JsonNode filter) {
        return new PolledIndex(
                name,
                settings.path("index.uuid").asText(),
                settings.path("index.number_of_shards").asInt(),
                filter,
                settings.path("index.max_result_window").asInt(DEFAULT_MAX_PAGE),
                millis(settings.path("index.refresh_interval").asText("1s")));
    }

    /** An index that never refreshes by itself is given a day. */
    private static long millis(String interval) {
        Matcher time = TIME.matcher(interval.strip());
        if (!time.matches()) {
            return TimeUnit.DAYS.toMillis(1);
        }
        TimeUnit unit =
                switch (time.group(2)) {
                    case "ms" -> TimeUnit.MILLISECONDS;
                    case "s" -> TimeUnit.SECONDS;
                    case "m" -> TimeUnit.MINUTES;
                    case "h" -> TimeUnit.HOURS;
                    default -> TimeUnit.DAYS;
                };
        return unit.toMillis(Long.parseLong(time.group(1)));
    }
}
