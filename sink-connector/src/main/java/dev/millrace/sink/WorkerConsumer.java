package dev.millrace.sink;

import java.lang.reflect.Field;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The consumer that feeds the task. Connect's API tells a task neither its committed offsets nor where a log begins,
 * and gives it no address or credentials for a client of its own.
 */
final class WorkerConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerConsumer.class);

    private WorkerConsumer() {}

    static @Nullable Consumer<?, ?> of(SinkTaskContext context) {
        try {
            Field field = context.getClass().getDeclaredField("consumer");
            field.setAccessible(true);
            return (Consumer<?, ?>) field.get(context);
        } catch (ReflectiveOperationException e) {
            LOG.warn("This runtime hides its consumer, so the sink cannot notice when retention overtakes it.", e);
            return null;
        }
    }
}
