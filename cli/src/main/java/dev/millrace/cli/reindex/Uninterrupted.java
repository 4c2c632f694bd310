package dev.millrace.cli.reindex;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Makes SIGINT and SIGTERM wait for work that would leave a connector stopped if it were cut short. */
final class Uninterrupted {
    private Uninterrupted() {}

    static void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    static <T> T get(Supplier<T> work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(done::join, "millrace-finishing"));
        try {
            return work.get();
        } finally {
            done.complete(true);
        }
    }
}
