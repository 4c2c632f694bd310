package dev.millrace.source.emit;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.ParsedSettings;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.LambdaValidator;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigException;

/**
 * The settings that say how changes become records.
 *
 * @param sweeps whether to send markers
 * @param heartbeatMillis 0 for no heartbeats
 * @param maxUnacknowledgedBytes the memory that records may hold on their way to Kafka
 * @param maxRecordBytes the size above which the producer is known to refuse a record
 */
public record EmitSettings(
        String topicPrefix,
        boolean tombstones,
        boolean sweeps,
        long heartbeatMillis,
        long maxUnacknowledgedBytes,
        long maxRecordBytes,
        ErrorTolerance tolerance,
        KeySchemas keySchemas) {
    /** A connector with several tasks tells each its number under this name. */
    public static final String TASK = "millrace.task";

    public static final String TOPIC_PREFIX = "topic.prefix";

    static final String KEY_CONVERTER = "key.converter";

    private static final String TOMBSTONES = "tombstones.on.delete";
    private static final String SWEEPS = "sweep.enabled";
    private static final String HEARTBEAT = "heartbeat.interval.ms";
    private static final String QUEUE_BYTES = "max.queue.size.in.bytes";

    private static final Validator PREFIX = LambdaValidator.with(
            (setting, value) -> {
                if (!(value instanceof String text && text.matches("[\\w.-]{1,100}"))) {
                    throw new ConfigException(setting, value, "Use 1 to 100 ASCII letters, digits, '.', '_' or '-'.");
                }
            },
            () -> "the start of a topic's name");

    public EmitSettings(
            String topicPrefix,
            boolean tombstones,
            boolean sweeps,
            long heartbeatMillis,
            long maxUnacknowledgedBytes,
            long maxRecordBytes,
            ErrorTolerance tolerance) {
        this(
                topicPrefix,
                tombstones,
                sweeps,
                heartbeatMillis,
                maxUnacknowledgedBytes,
                maxRecordBytes,
                tolerance,
                KeySchemas.OPTIONAL);
    }

    /** Defines topic.prefix. {@code topics} is the pattern of the source's topic names, for the help text. */
    public static ConfigDef definePrefix(ConfigDef settings, String topics) {
        return settings.define(
                TOPIC_PREFIX,
                ConfigDef.Type.STRING,
                NO_DEFAULT_VALUE,
                PREFIX,
                HIGH,
                "Topics are named `" + topics + "`. It also names this source in offsets and documents, so"
                        + " keep it, and give each connector its own.");
    }

    public static ConfigDef define(ConfigDef settings) {
        return settings.define(
                        TOMBSTONES, ConfigDef.Type.BOOLEAN, true, MEDIUM, "Whether a tombstone follows each delete.")
                .define(
                        SWEEPS,
                        ConfigDef.Type.BOOLEAN,
                        true,
                        LOW,
                        "Whether to send sweep markers. Without them, a Millrace sink keeps documents whose rows went"
                                + " without a delete, so turn them off only for topics that it does not read.")
                .define(
                        HEARTBEAT,
                        ConfigDef.Type.LONG,
                        1_000,
                        atLeast(0),
                        LOW,
                        "How often to send a heartbeat while the position moves. 0 sends none.")
                .define(
                        QUEUE_BYTES,
                        ConfigDef.Type.INT,
                        18 << 20,
                        atLeast(1 << 20),
                        LOW,
                        "A task's memory for changes that are read and that Kafka has yet to acknowledge.");
    }

    public static EmitSettings from(ParsedSettings config, Map<String, String> given) {
        return new EmitSettings(
                config.getString(TOPIC_PREFIX),
                config.getBoolean(TOMBSTONES),
                config.getBoolean(SWEEPS),
                config.getLong(HEARTBEAT),
                config.getInt(QUEUE_BYTES) - inboxBytes(config),
                maxRecordBytes(config),
                ErrorTolerance.of(given, Integer.parseInt(given.getOrDefault(TASK, "0"))),
                KeySchemas.of(config.raw(KEY_CONVERTER)));
    }

    /** The share of the queue for changes that are not records yet. */
    public static int inboxBytes(ParsedSettings config) {
        return config.getInt(QUEUE_BYTES) / 3;
    }

    /** A row's size predicts that of its message only with our converter and no transforms. */
    private static long maxRecordBytes(ParsedSettings config) {
        String limit = config.raw("producer.override.max.request.size");
        boolean predictable = config.raw("transforms").isEmpty()
                && config.raw("value.converter").endsWith(MillraceConverter.class.getSimpleName());
        return predictable && limit.matches("\\d{1,10}") ? Long.parseLong(limit) : Long.MAX_VALUE;
    }
}
