package dev.millrace.sink;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.connector.ConnectorContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address of the worker's Kafka cluster, which Connect's REST API does not tell. The connector puts it among its
 * tasks' settings, which that API shows, so that the {@code millrace} command needs no address but Connect's.
 */
public final class WorkerAddress {
    public static final String SETTING = "millrace.worker.bootstrap.servers";

    /** The fields that lead from a connector's context to the worker's settings. */
    private static final List<String> PATH = List.of("this$0", "ctx", "herder", "worker", "config");

    private WorkerAddress() {}

    /** It is empty on a runtime that hides the worker. */
    static Optional<String> of(@Nullable ConnectorContext context) {
        Object holder = context;
        try {
            for (String name : PATH) {
                holder = holder == null ? null : field(holder, holder.getClass(), name);
            }
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
        return holder instanceof AbstractConfig worker
                ? Optional.of(String.join(",", new TreeSet<>(worker.getList("bootstrap.servers"))))
                : Optional.empty();
    }

    private static @Nullable Object field(Object holder, Class<?> type, String name)
            throws ReflectiveOperationException {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field.get(holder);
        } catch (NoSuchFieldException e) {
            return type.getSuperclass() == null ? null : field(holder, type.getSuperclass(), name);
        }
    }
}
