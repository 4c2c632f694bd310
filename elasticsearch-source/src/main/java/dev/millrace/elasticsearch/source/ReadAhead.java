package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.source.Searches.Page;
import dev.millrace.pull.UnavailableException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Lets the server work on a task's next page while this one is read. It holds one page, however many indices there are. */
final class ReadAhead implements AutoCloseable {
    /** One for the page that was taken and is waited for, and one for the next. */
    private final ExecutorService threads = Executors.newFixedThreadPool(2, work -> {
        Thread thread = new Thread(work, "millrace-read-ahead");
        thread.setDaemon(true);
        return thread;
    });

    private @Nullable Walk owner;
    private @Nullable Pending pending;

    /** It does nothing while another walk's page is held. */
    void begin(Walk walk, Walk.Range range, Callable<Page> search) {
        if (pending == null) {
            owner = walk;
            pending = new Pending(range, threads.submit(search));
        }
    }

    Optional<Pending> take(Walk walk) {
        Pending taken = walk.equals(owner) ? pending : null;
        if (taken != null) {
            owner = null;
            pending = null;
        }
        return Optional.ofNullable(taken);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    record Pending(Walk.Range range, Future<Page> page) {
        Page await() {
            try {
                return page.get();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UnavailableException("The task is stopping.");
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException known ? known : new ConnectException(e.getCause());
            }
        }
    }
}
