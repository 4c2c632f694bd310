package dev.millrace.source.emit;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** A background thread of a task. If anything but {@link #close} ends it, the task fails. */
public final class TaskThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskThread.class);
    /** Connect gives a task five seconds to stop, and a task may have two threads to wait for. */
    private static final long STOP_MILLIS = 2_000;

    private final Thread thread;
    private final Runnable abort;

    /** {@code abort} ends the waits that an interrupt does not. */
    public TaskThread(String name, Work work, Runnable abort, Consumer<ConnectException> whenFailed) {
        this.abort = abort;
        Map<String, String> logContext = MDC.getCopyOfContextMap();
        thread = new Thread(() -> run(work, logContext == null ? Map.of() : logContext), name);
        thread.setUncaughtExceptionHandler((unused, e) -> whenFailed.accept(
                e instanceof ConnectException known
                        ? known
                        : new ConnectException("The thread " + name + " failed.", e)));
        thread.setDaemon(true);
        thread.start();
    }

    private static void run(Work work, Map<String, String> logContext) {
        MDC.setContextMap(logContext);
        try {
            work.run();
        } catch (InterruptedException e) {
            LOG.debug("Stopped");
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        abort.run();
        try {
            thread.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public interface Work {
        void run() throws InterruptedException;
    }
}
