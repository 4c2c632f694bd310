package dev.millrace.sink;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Gives each kind of rejection a line in the log, and then at most one a minute, which counts those left out. */
final class RejectionLog {
    private static final long INTERVAL_MILLIS = 60_000;

    /** Further kinds share one line, in case a reason names something else of its row. */
    private static final int MAX_KINDS = 100;

    /** The part of a reason that differs from row to row. */
    private static final Pattern ID = Pattern.compile("(?s) id .*?(?=: [\\w =]+[\\[\"]| is too large|\\.$)");

    private final Consumer<String> log;
    private final Map<String, Kind> kinds = new HashMap<>();

    private static final class Kind {
        long quietUntil = Long.MIN_VALUE;
        long unlogged;
        String latest = "";
    }

    RejectionLog(Consumer<String> log) {
        this.log = log;
    }

    /** {@code line} is what to log for this rejection, if it is to be logged. */
    void note(String topic, String reason, String line, long nowMillis) {
        String name = topic + ' ' + ID.matcher(reason).replaceFirst("");
        Kind kind = kinds.computeIfAbsent(
                kinds.size() < MAX_KINDS || kinds.containsKey(name) ? name : "", unused -> new Kind());
        kind.unlogged++;
        kind.latest = line;
        logIfDue(kind, nowMillis);
    }

    /** Logs the rejections that have waited for their minute, and forgets the kinds that have ceased. */
    void flush(long nowMillis) {
        kinds.values().removeIf(kind -> kind.unlogged == 0 && nowMillis >= kind.quietUntil);
        kinds.values().forEach(kind -> logIfDue(kind, nowMillis));
    }

    private void logIfDue(Kind kind, long nowMillis) {
        if (nowMillis >= kind.quietUntil) {
            log.accept(kind.latest
                    + (kind.unlogged > 1
                            ? " So it was with " + (kind.unlogged - 1) + " more since the last such line."
                            : ""));
            kind.unlogged = 0;
            kind.quietUntil = nowMillis + INTERVAL_MILLIS;
        }
    }
}
