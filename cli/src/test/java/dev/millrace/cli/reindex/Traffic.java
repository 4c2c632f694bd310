package dev.millrace.cli.reindex;

import static dev.millrace.testbed.TestbedException.attempt;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Shop;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** One writer and one searcher. Rows come and go above the first {@code items}, which a search must always find. */
final class Traffic implements AutoCloseable {
    static final String MISCOUNT = "found ";

    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final List<FutureTask<Integer>> threads;
    private volatile boolean running = true;

    Traffic(Shop shop, int items) {
        Random random = new Random(items);
        String query = "{\"size\": 1, \"query\": {\"range\": {\"id\": {\"lte\": " + items + "}}}}";
        Runnable write = () -> shop.sql("""
                UPDATE item SET stock = stock + 1 WHERE id = %d;
                INSERT IGNORE INTO item VALUES (%d, 'running sock', 1);
                DELETE FROM item WHERE id = %d;
                """.formatted(
                        1 + random.nextInt(items), items + 1 + random.nextInt(200), items + 1 + random.nextInt(200)));
        Runnable search = () -> {
            JsonNode reply = shop.stack.search().request("POST", "/" + shop.index() + "/_search", query);
            if (reply.has("error") || reply.at("/_shards/failed").asInt() > 0) {
                faults.add(reply.toString());
            } else if (reply.at("/hits/total/value").asInt() != items) {
                faults.add(MISCOUNT + reply.at("/hits/total/value"));
            }
        };
        threads = List.of(repeat(write), repeat(search));
    }

    /** The searches that failed or miscounted. */
    List<String> stop() {
        close();
        for (FutureTask<Integer> thread : threads) {
            if (attempt("write and search", thread::get) == 0) {
                throw new AssertionError("There was no traffic");
            }
        }
        return faults;
    }

    @Override
    public void close() {
        running = false;
    }

    private FutureTask<Integer> repeat(Runnable step) {
        FutureTask<Integer> task = new FutureTask<>(() -> {
            int steps = 0;
            for (; running; steps++) {
                step.run();
                // This waits for nothing. It sets the rate of the traffic.
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
            return steps;
        });
        new Thread(task, "traffic").start();
        return task;
    }
}
