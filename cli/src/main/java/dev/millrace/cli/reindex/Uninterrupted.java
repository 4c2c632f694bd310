package dev.millrace.cli.reindex;

import java.util.concurrent.CompletableFuture;

/** Makes SIGINT and SIGTERM wait for work that would leave a connector stopped if it were cut short. */
final class Uninterrupted {
    private Uninterrupted() {}

    static void run(Runnable work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(done::join, "millrace-finishing"));
        try {
            work.run();
        } finally {
            done.complete(true);
        }
    }
}
