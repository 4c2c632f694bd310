package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.bench.Indexing.Route;
import dev.millrace.testbed.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** How soon joined documents follow their rows into the index. */
final class Freshness {
    private static final String PREFIX = "fresh";
    private static final int CHILD_CHANGES = 200;
    private static final int HOT_PER_SECOND = 300;
    private static final int HOT_CHANGES = 10 * HOT_PER_SECOND;
    private static final String RENAMED = "{\"match\": {\"customer.name\": \"renamed\"}}";

    private final Indexing indexing;
    private final Workload workload;
    private final Route route;
    private final Wait wait;
    private int pulses;

    Freshness(Indexing indexing) {
        this.indexing = indexing;
        this.workload = indexing.workload();
        this.route = indexing.open(PREFIX, Workload.joinedTopic(PREFIX));
        this.wait = route.waiting();
    }

    void measure(Report report) {
        workload.database().run("SET sql_log_bin = 0; UPDATE shop.purchases SET customer_id = 1, qty = 0");
        indexing.load(route, workload.joinedSource(PREFIX), workload.purchases());
        pulse();
        report.note(
                "renaming the customer of " + workload.purchases() + " orders",
                indexing.observe("rename", this::rename));
        report.note("a busy root's staleness", indexing.observe("busy-root", this::busyRoot));
        report.note("a child's change until readable by id", indexing.observe("child", this::childChanges));
        indexing.verifyAndRemove(route, "purchases_documents", workload.purchases());
    }

    private String rename() {
        Delays others = new Delays();
        long before = indexing.writes(route);
        workload.database().run("UPDATE shop.customers SET name = 'renamed' WHERE id = 1");
        long committed = System.nanoTime();
        wait.every(Duration.ofMillis(100)).until("every order has the new name", () -> {
            others.add(pulse());
            return indexing.writes(route) - before >= workload.purchases()
                    && indexing.search().count(route.index(), RENAMED) == workload.purchases();
        });
        return String.format(
                Locale.ROOT,
                "%.1f s; another table's writes meanwhile: %s",
                (System.nanoTime() - committed) / 1e9,
                others);
    }

    /** Staleness is the age of the oldest change that the document does not show yet. */
    private String busyRoot() {
        List<Long> commits = new CopyOnWriteArrayList<>();
        FutureTask<Double> writer = new FutureTask<>(() -> changeRoot(commits));
        new Thread(writer, "busy-root").start();
        Delays staleness = new Delays();
        wait.every(Duration.ofMillis(20)).until("the root's last change is in the index", () -> {
            boolean written = writer.isDone();
            int shown = field(route.index(), 1, "/qty");
            boolean behind = shown < commits.size();
            staleness.add(behind ? System.nanoTime() - commits.get(shown) : 0);
            return written && !behind;
        });
        return String.format(Locale.ROOT, "%s, at %.0f changes/s", staleness, attempt("change the root", writer::get));
    }

    /** Counts {@code qty} up, notes the time of each commit, and returns the rate that it reached. */
    private double changeRoot(List<Long> commits) throws SQLException, InterruptedException {
        try (Connection session = workload.database().connect();
                Statement statement = session.createStatement()) {
            long start = System.nanoTime();
            for (long change = 0; change < HOT_CHANGES; change++) {
                TimeUnit.NANOSECONDS.sleep(start + change * 1_000_000_000 / HOT_PER_SECOND - System.nanoTime());
                statement.execute("UPDATE shop.purchases SET qty = qty + 1 WHERE id = 1");
                commits.add(System.nanoTime());
            }
            return HOT_CHANGES * 1e9 / (System.nanoTime() - start);
        }
    }

    private String childChanges() {
        Delays delays = new Delays();
        for (int change = 0; change < CHILD_CHANGES; change++) {
            int order = 1 + change % workload.purchases();
            int quantity = 100 + change;
            String sql = "UPDATE shop.items SET quantity = %d WHERE order_id = %d ORDER BY id LIMIT 1";
            delays.add(delay(sql.formatted(quantity, order), route.index(), order, "/items/0/quantity", quantity));
        }
        return delays.toString();
    }

    private long pulse() {
        pulses++;
        return delay("UPDATE shop.pulse SET beat = " + pulses, Workload.topic(PREFIX, "pulse"), 1, "/beat", pulses);
    }

    private long delay(String change, String index, int id, String pointer, int value) {
        workload.database().run(change);
        long committed = System.nanoTime();
        wait.every(Duration.ofMillis(2)).until(index + " shows " + change, () -> field(index, id, pointer) == value);
        return System.nanoTime() - committed;
    }

    private int field(String index, int id, String pointer) {
        return indexing.search()
                .request("GET", "/" + index + "/_doc/" + id)
                .at("/_source" + pointer)
                .asInt();
    }
}
