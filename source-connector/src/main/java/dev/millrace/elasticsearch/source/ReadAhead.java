package dev.millrace.elasticsearch.source;

import dev.millrace.source.emit.UnavailableException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Lets the server work on the next page while this one is read. It serves one scroll at a time, so that a task holds
 * one page and one search context, however many indices it has.
 */
final class ReadAhead implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread daemon = new Thread(work, "millrace-read-ahead");
        daemon.setDaemon(true);
        return daemon;
    });
    private boolean taken;

    boolean tryTake() {
        boolean wasFree = !taken;
        taken = true;
        return wasFree;
    }

    /** Frees this for the next scroll, and runs {@code cleanUp} in the background. */
    void release(Runnable cleanUp) {
        taken = false;
        thread.execute(cleanUp);
    }

    <T> Future<T> begin(Callable<T> request) {
        return thread.submit(request);
    }

    static <T> T await(Future<T> reply) {
        try {
            return reply.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("The task is stopping.");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException known ? known : new ConnectException(e.getCause());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
