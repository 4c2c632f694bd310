package dev.millrace.source.poll.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SettingParsers;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.PassPacer;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that say when and how fast a server is polled. */
public final class PollingSettings {
    public static final String REREAD_TABLES = "reread.tables";

    private static final String REREAD_ID = "reread.id";
    private static final String INTERVAL = "poll.interval.ms";
    private static final String SCHEDULE = "poll.schedule";
    private static final String LOOKBACK = "lookback.ms";
    private static final String LOOKBACK_MIN = "lookback.min.rows";
    private static final String LOOKBACK_MAX = "lookback.max.rows";
    private static final String PASS_INTERVAL = "pass.interval.ms";
    private static final String PASS_RATE = "pass.max.rows.per.second";
    private static final String LOAD_RATE = "snapshot.max.rows.per.second";
    private static final String PAGE_ROWS = "page.max.rows";

    private static final long YEAR_MILLIS = 366 * 86_400_000L;
    private static final int MAX_PAGE_BYTES = 4 << 20;
    /** Two pages are queued, one is being read and one is being emitted. */
    private static final int PAGES_IN_MEMORY = 4;

    final EmitSettings emit;
    final PollSchedule schedule;
    final long passIntervalMillis;
    final int passRowsPerSecond;
    final int passLagMillis;
    final int loadRowsPerSecond;
    final int pageRows;
    /** Identifies the re-read that the settings ask for, or is "". */
    final String rereadDigest;

    private final PatternList rereadTables;
    private final int pageBytes;
    private final ParsedSettings config;

    public PollingSettings(ParsedSettings config, Map<String, String> given) {
        this.config = config;
        emit = EmitSettings.from(config, given);
        String cron = config.text(SCHEDULE);
        long intervalMillis = config.getLong(INTERVAL);
        schedule = cron.isEmpty() ? now -> intervalMillis : PollSchedule.cron(cron);
        passIntervalMillis = config.getLong(PASS_INTERVAL);
        passRowsPerSecond = config.getInt(PASS_RATE);
        passLagMillis = config.getInt(PassPacer.MAX_LAG);
        loadRowsPerSecond = config.getInt(LOAD_RATE);
        pageRows = config.getInt(PAGE_ROWS);
        rereadTables = PatternList.of(config.text(REREAD_TABLES));
        String request = rereadTables.each() + "\n" + config.text(REREAD_ID);
        rereadDigest = rereadTables.isEmpty()
                ? ""
                : UUID.nameUUIDFromBytes(request.getBytes(UTF_8)).toString();
        pageBytes = Math.min(MAX_PAGE_BYTES, EmitSettings.inboxBytes(config) / PAGES_IN_MEMORY);
    }

    public static ConfigDef define(ConfigDef settings) {
        settings.define(
                        INTERVAL,
                        ConfigDef.Type.LONG,
                        5_000,
                        between(1, YEAR_MILLIS),
                        HIGH,
                        "The rest between two polls.")
                .define(
                        SCHEDULE,
                        ConfigDef.Type.STRING,
                        "",
                        SettingParsers.validator(PollingSettings::checkCron),
                        MEDIUM,
                        "A cron expression, in place of the interval: five fields, or six with the seconds first. It is"
                                + " in UTC unless a zone follows, as in `0 6 * * * Europe/Berlin`.")
                .define(
                        LOOKBACK,
                        ConfigDef.Type.LONG,
                        60_000,
                        between(0, YEAR_MILLIS),
                        MEDIUM,
                        "How long after getting its tracking value a row may become visible and still be found by a poll.")
                .define(
                        LOOKBACK_MIN,
                        ConfigDef.Type.INT,
                        100,
                        between(0, LookbackWindow.START_ROWS),
                        LOW,
                        "Polls also look again at this many of the latest rows, however old they are.")
                .define(
                        LOOKBACK_MAX,
                        ConfigDef.Type.INT,
                        1_000_000,
                        between(0, 100_000_000),
                        LOW,
                        "How many rows a task remembers, at up to 64 bytes each, so that looking back does not send"
                                + " them again.")
                .define(
                        PASS_INTERVAL,
                        ConfigDef.Type.LONG,
                        3_600_000,
                        between(0, YEAR_MILLIS),
                        MEDIUM,
                        "The rest between two passes, which find deletes and whatever else polls cannot see. 0 means no"
                                + " pass after the first load.")
                .define(
                        PASS_RATE,
                        ConfigDef.Type.INT,
                        10_000,
                        atLeast(0),
                        MEDIUM,
                        "Throttles a task's passes. 0 means no limit.")
                .define(LOAD_RATE, ConfigDef.Type.INT, 0, atLeast(0), MEDIUM, "The same for first loads.")
                .define(
                        PAGE_ROWS,
                        ConfigDef.Type.INT,
                        10_000,
                        between(1, 1_000_000),
                        LOW,
                        "The most rows in one read. A page also ends at a few megabytes.")
                .define(
                        REREAD_TABLES,
                        ConfigDef.Type.STRING,
                        "",
                        PatternList.VALIDATOR,
                        MEDIUM,
                        "Regular expressions for tables or indices to load again, once. One that is held as missing loses its documents.")
                .define(
                        REREAD_ID,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "Any text. Change it to ask for the same re-read again.");
        return EmitSettings.define(PassPacer.define(settings));
    }

    public String topicPrefix() {
        return emit.topicPrefix();
    }

    public PatternList rereadTables() {
        return rereadTables;
    }

    public int pageBytes() {
        return pageBytes;
    }

    /** Makes the look-back that all windows of one task share. */
    public Lookback newLookback() {
        return new Lookback(
                config.getLong(LOOKBACK),
                config.getInt(LOOKBACK_MIN),
                new AtomicInteger(config.getInt(LOOKBACK_MAX)),
                PollingRun::steadyMillis);
    }

    private static void checkCron(String text) {
        try {
            if (!text.isBlank()) {
                PollSchedule.cron(text);
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + " Write it as in */5 * * * *", e);
        }
    }
}
