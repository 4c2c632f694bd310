package dev.millrace.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Origin;
import dev.millrace.core.Stamp;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The latest run of each source on one partition. A stalled source task's record that lands after its successor's
 * must be dropped: the index soon forgets the version of a delete, and the row would come back.
 */
final class Runs {
    /** Half of what a broker allows in the metadata of an offset, by default. */
    private static final int MAX_TEXT = 2048;

    private static final Pattern MARK = Pattern.compile(" ([^ =]+)=(\\d{1,19})");

    /** By origin, the offsets at which a later run began, since a replay must drop only what the first read did. */
    private final Map<String, NavigableMap<Long, Long>> byName = new TreeMap<>();

    private final Map<Origin, NavigableMap<Long, Long>> byOrigin = new HashMap<>();

    /** Takes up from what {@link #textAt} gave. */
    Runs(String text) {
        MARK.matcher(text)
                .results()
                .forEach(mark -> beginnings(mark.group(1)).put(-1L, Long.parseUnsignedLong(mark.group(2))));
    }

    boolean isOvertaken(Stamp stamp, long offset) {
        NavigableMap<Long, Long> beginnings = byOrigin.computeIfAbsent(
                stamp.origin(), origin -> beginnings(URLEncoder.encode(origin.toString(), UTF_8)));
        Map.Entry<Long, Long> latest = beginnings.floorEntry(offset);
        if (latest == null || stamp.run() > latest.getValue()) {
            beginnings.put(offset, stamp.run());
            return false;
        }
        return stamp.run() < latest.getValue();
    }

    /** The marks that hold for a reader who starts at this offset, as far as they fit. Earlier ones are forgotten. */
    String textAt(long offset) {
        StringBuilder text = new StringBuilder();
        byName.forEach((name, beginnings) -> {
            Map.Entry<Long, Long> latest = beginnings.lowerEntry(offset);
            if (latest != null) {
                beginnings.headMap(latest.getKey()).clear();
                String mark = " " + name + "=" + latest.getValue();
                text.append(text.length() + mark.length() <= MAX_TEXT ? mark : "");
            }
        });
        return text.toString();
    }

    private NavigableMap<Long, Long> beginnings(String name) {
        return byName.computeIfAbsent(name, unused -> new TreeMap<>());
    }
}
