package dev.millrace.sink;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.flow.BulkSettings;
import dev.millrace.sink.foreign.ForeignRecordSettings;
import dev.millrace.sink.route.TargetSettings;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/**
 * All of the sink's settings, parsed.
 *
 * @param tolerance whether Connect's {@code errors.tolerance} lets a rejected record be passed over
 * @param failsAtRejection whether the task fails where it would keep a rejected row or pause a table
 * @param stopsAtLoss whether the task stops when Kafka has deleted records that it needed
 * @param documentSettings a hash of the settings that decide which document a record gives, and where
 */
public record SinkSettings(
        ParsedSettings problems,
        Optional<SearchConnection> connection,
        TargetSettings targets,
        ForeignRecordSettings reading,
        BulkSettings limits,
        ErrorTolerance tolerance,
        boolean stopsAtLoss,
        boolean failsAtRejection,
        int documentSettings) {
    static final String ON_LOST_RECORDS = "behavior.on.lost.records";

    /** The connector tells each task its number under this name. */
    static final String TASK = "task.id";

    private static final String ON_REJECTION = "behavior.on.rejection";
    private static final String BATCH_SIZE = "batch.size";
    private static final String BATCH_BYTES = "bulk.size.bytes";
    private static final String IN_FLIGHT = "max.in.flight.requests";
    private static final String BUFFER_BYTES = "max.buffered.bytes";
    private static final String LINGER = "linger.ms";
    private static final String BACKOFF = "retry.backoff.ms";
    private static final String MAX_BACKOFF = "retry.backoff.max.ms";
    private static final Pattern DOCUMENT_SETTING = Pattern.compile(
            "(transforms|predicates|targets|join|(key|value|header)\\.converter)(\\..*)?|index|id|routing|pipeline|key\\.ignore|write\\.method");
    private static final int MIB = 1 << 20;
    /** Settings of Confluent's sink that would change the documents, and what to do in their place. */
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "topic.to.external.resource.mapping", "Use index or targets.",
            "topic.key.ignore", "Give these topics a target with an id of its own.",
            "data.stream.type", "A data stream takes no updates. Use a date-named index.");

    static ConfigDef definition() {
        return ForeignRecordSettings.define(TargetSettings.define(SearchConnection.define(new ConfigDef())))
                .define(BATCH_SIZE, INT, 3000, between(1, 50_000), LOW, "The most documents in one bulk request.")
                .define(
                        BATCH_BYTES,
                        INT,
                        5 * MIB,
                        between(1, 1024 * MIB),
                        LOW,
                        "About the most bytes in one bulk request. A larger document goes alone.")
                .define(IN_FLIGHT, INT, 4, between(1, 64), LOW, "How many requests a task has under way at once.")
                .define(
                        BUFFER_BYTES,
                        LONG,
                        16L * MIB,
                        atLeast(1),
                        LOW,
                        "How much unacknowledged work a task holds before it stops reading from Kafka.")
                .define(
                        LINGER,
                        INT,
                        20,
                        atLeast(0),
                        LOW,
                        "How long a bulk may wait to fill while another is under way. An idle task sends at once.")
                .define(BACKOFF, INT, 100, atLeast(1), LOW, "The wait before a first retry. It then doubles.")
                .define(MAX_BACKOFF, INT, 10_000, atLeast(1), LOW, "The longest wait between retries.")
                .define(
                        ON_LOST_RECORDS,
                        ConfigDef.Type.STRING,
                        "fail",
                        ConfigDef.CaseInsensitiveValidString.in("fail", "warn"),
                        LOW,
                        "What to do when retention or compaction has deleted records that the sink needed, and no pass follows. `warn` goes on without them, and also on a runtime that hides its consumer.")
                .define(
                        ON_REJECTION,
                        ConfigDef.Type.STRING,
                        "wait",
                        ConfigDef.CaseInsensitiveValidString.in("wait", "fail"),
                        LOW,
                        "What to do with a rejected row that `errors.tolerance` does not pass over, or a table that its index refuses. With `wait` the other tables go on, and `fail` stops the task.");
    }

    /** Parses a connector's settings, which lack those that only a preview takes. */
    static SinkSettings parseDeployed(Map<String, String> given) {
        SinkSettings settings = parse(given);
        if (given.containsKey(TargetSettings.REBUILD_INDEX)) {
            settings.problems.add(
                    TargetSettings.REBUILD_INDEX,
                    "An earlier release made this connector for a reindex. Delete it"
                            + " and its unfinished index, and run millrace reindex again.");
        }
        return settings;
    }

    public static SinkSettings parse(Map<String, String> given) {
        ParsedSettings settings = new ParsedSettings(TargetSettings.defineNamed(definition(), given), given);
        UNSUPPORTED.forEach((name, remedy) -> {
            if (!settings.raw(name).matches("(?i)|none")) {
                settings.add(name, "This sink has no such setting. " + remedy);
            }
        });
        return new SinkSettings(
                settings,
                SearchConnection.parse(settings),
                new TargetSettings(settings, given),
                ForeignRecordSettings.parse(settings),
                new BulkSettings(
                        settings.getInt(BATCH_SIZE),
                        settings.getInt(BATCH_BYTES),
                        settings.getInt(IN_FLIGHT),
                        settings.getLong(BUFFER_BYTES),
                        settings.getInt(LINGER),
                        settings.getInt(BACKOFF),
                        settings.getInt(MAX_BACKOFF)),
                ErrorTolerance.of(given, Integer.parseInt(given.getOrDefault(TASK, "0"))),
                !settings.getString(ON_LOST_RECORDS).equalsIgnoreCase("warn"),
                settings.getString(ON_REJECTION).equalsIgnoreCase("fail"),
                given.entrySet().stream()
                        .filter(setting ->
                                DOCUMENT_SETTING.matcher(setting.getKey()).matches())
                        .mapToInt(Map.Entry::hashCode)
                        .sum());
    }
}
