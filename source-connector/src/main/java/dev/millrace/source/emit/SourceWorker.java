package dev.millrace.source.emit;

import dev.millrace.core.WorkerClients;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a source task must know about the worker that runs it.
 *
 * @param shortestStall the shortest pause of the worker during which its group may hand its tasks to another worker
 * @param timeToRejoin how long the worker may need, after such a pause, to learn of that and stop its tasks
 * @param settings all of them, secrets included
 */
record SourceWorker(Mode mode, Duration shortestStall, Duration timeToRejoin, Map<String, ?> settings) {
    private static final Logger LOG = LoggerFactory.getLogger(SourceWorker.class);
    private static final int DEFAULT_SESSION_MILLIS = 10_000;
    private static final int DEFAULT_HEARTBEAT_MILLIS = 3_000;

    /** In a mode that is unknown, a task does what is safe in both others. */
    enum Mode {
        AT_LEAST_ONCE,
        EXACTLY_ONCE,
        UNKNOWN
    }

    /** Connect's API gives a task none of the worker's settings, so this follows the fields that lead to them. */
    static SourceWorker of(SourceTaskContext context) {
        try {
            Object holder = context;
            for (String name : List.of("configState", "configTransformer", "worker", "config")) {
                Field field = holder.getClass().getDeclaredField(name);
                field.setAccessible(true);
                holder = field.get(holder);
            }
            AbstractConfig config = (AbstractConfig) holder;
            Map<String, Object> settings = new HashMap<>(config.originals());
            settings.putAll(config.values());
            return of(settings);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.info("This runtime hides the worker's settings, so Connect's defaults are assumed ({})", e.toString());
            return of(Mode.UNKNOWN, DEFAULT_SESSION_MILLIS, DEFAULT_HEARTBEAT_MILLIS, Map.of());
        }
    }

    /** A standalone worker has none of these settings. */
    static SourceWorker of(Map<String, ?> settings) {
        return of(
                "enabled".equalsIgnoreCase(String.valueOf(settings.get("exactly.once.source.support")))
                        ? Mode.EXACTLY_ONCE
                        : Mode.AT_LEAST_ONCE,
                settings.get("session.timeout.ms") instanceof Integer millis ? millis : DEFAULT_SESSION_MILLIS,
                settings.get("heartbeat.interval.ms") instanceof Integer millis ? millis : DEFAULT_HEARTBEAT_MILLIS,
                settings);
    }

    /** The address and the credentials of a connector's producer. */
    Map<String, Object> producerConnection(Map<String, String> connector) {
        return WorkerClients.connection(WorkerClients.settings("producer", settings, connector));
    }

    /** Returns the connector's settings, with the worker's key converter if they name none. */
    Map<String, String> withKeyConverter(Map<String, String> connector) {
        Map<String, String> all = new HashMap<>(connector);
        Object converter = settings.get(EmitSettings.KEY_CONVERTER);
        if (converter != null) {
            all.putIfAbsent(
                    EmitSettings.KEY_CONVERTER,
                    converter instanceof Class<?> type ? type.getName() : converter.toString());
        }
        return all;
    }

    /** Leaves out the settings, since this is logged. */
    @Override
    public String toString() {
        return "a worker in mode " + mode + ", whose tasks may be replaced after a stall of " + shortestStall.toMillis()
                + " ms";
    }

    private static SourceWorker of(Mode mode, long session, long heartbeat, Map<String, ?> settings) {
        // The session runs from the last heartbeat, which is up to one interval old when a pause begins. A second
        // interval, or at most half of the time that is left, allows for a heartbeat that is late.
        long stall = Math.max(session - 2 * heartbeat, (session - heartbeat) / 2);
        // A rebalance may wait one session for a successor that has died. The second one is for the rebalance itself.
        return new SourceWorker(mode, Duration.ofMillis(stall), Duration.ofMillis(2 * session), settings);
    }
}
