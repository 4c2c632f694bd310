package dev.millrace.cli.run;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns SIGTERM and SIGINT into a request to stop, and lets the run choose its exit status. */
final class ShutdownSignal {
    private final CountDownLatch requested = new CountDownLatch(1);
    private final Thread runner = Thread.currentThread();
    private final Thread hook = new Thread(this::requestAndWait, "millrace-shutdown");

    ShutdownSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Waits up to this long for a signal, and returns whether one has come. */
    boolean isRequested(Duration wait) throws InterruptedException {
        return requested.await(wait.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** After a signal this ends the process, since the JVM would report the signal and not the outcome. */
    int finish(int status) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException signalled) {
            Runtime.getRuntime().halt(status);
        }
        return status;
    }

    private void requestAndWait() {
        requested.countDown();
        Uninterruptibles.joinUninterruptibly(runner, Duration.ofMinutes(2));
    }
}
