package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Work on a thread of its own, which does not keep the JVM alive. */
public final class Meanwhile<T> {
    private final FutureTask<T> task;

    private Meanwhile(FutureTask<T> task) {
        this.task = task;
        Thread thread = new Thread(task, "testbed-meanwhile");
        thread.setDaemon(true);
        thread.start();
    }

    public static <T> Meanwhile<T> get(Supplier<T> work) {
        return new Meanwhile<>(new FutureTask<>(work::get));
    }

    public static Meanwhile<?> run(Runnable work) {
        return new Meanwhile<>(new FutureTask<>(work, true));
    }

    /** Waits for the result, and throws what the work threw. */
    public T await() {
        return await(Duration.ofMillis(Long.MAX_VALUE));
    }

    public T await(Duration limit) {
        return attempt("finish work in the background", () -> {
            try {
                return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            }
        });
    }
}
