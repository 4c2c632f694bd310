package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Commits one statement again and again at a steady rate, on a thread of its own. */
final class PacedWriter {
    /** The time of each commit so far. */
    final List<Long> commits = new CopyOnWriteArrayList<>();

    private final FutureTask<Double> work;

    PacedWriter(Dataset data, String change, int perSecond, int count) {
        work = new FutureTask<>(() -> write(data, change, perSecond, count));
        new Thread(work, "paced-writer").start();
    }

    boolean isDone() {
        return work.isDone();
    }

    /** Waits for the last commit, and returns the rate that was reached. */
    double rate() {
        return attempt("write steadily", work::get);
    }

    private double write(Dataset data, String change, int perSecond, int count)
            throws SQLException, InterruptedException {
        try (Connection session = data.database().connect();
                Statement statement = session.createStatement()) {
            long start = System.nanoTime();
            for (long done = 0; done < count; done++) {
                TimeUnit.NANOSECONDS.sleep(start + done * 1_000_000_000 / perSecond - System.nanoTime());
                statement.execute(change);
                commits.add(System.nanoTime());
            }
            return count * 1e9 / (System.nanoTime() - start);
        }
    }
}
