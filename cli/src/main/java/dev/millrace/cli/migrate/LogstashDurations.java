package dev.millrace.cli.migrate;

import java.util.Map;
import java.util.regex.Pattern;

/** Reads times such as {@code 200ms} and {@code 1h30m}, as the scheduler of Logstash writes them. */
final class LogstashDurations {
    private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h|d|w|$)");
    private static final Map<String, Long> MILLIS = Map.of(
            "ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);

    private LogstashDurations() {}

    static long millis(ConfigNode node) {
        String text = node.text().strip();
        if (text.isEmpty() || !PART.matcher(text).replaceAll("").isEmpty()) {
            throw node.failure("Expected a time such as 200ms or 1m30s.");
        }
        return PART.matcher(text)
                .results()
                .mapToLong(
                        part -> Math.round(Double.parseDouble(part.group(1)) * MILLIS.getOrDefault(part.group(2), 0L)))
                .sum();
    }
}
