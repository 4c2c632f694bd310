package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.TestbedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** {@code millrace verify} as a process of its own, beside the time that its index took to load. It changes rows. */
final class VerifyStage {
    private static final int PLANTED = 100;
    private static final int ROUNDS = 10;
    private static final int COMMITS_PER_SECOND = 10;
    private static final int ROWS_PER_COMMIT = 10;

    private final Rig rig;
    private final Dataset shop;
    private volatile boolean writing = true;

    VerifyStage(Rig rig) {
        this.rig = rig;
        shop = rig.shop();
    }

    void measure() {
        millrace("--version"); // It builds the command if that is stale.
        try (Route route = Route.open(rig, "verify", shop.topics("orders"))) {
            Result load = rig.time(() -> {
                route.fill(shop.source(Contender.MILLRACE, "orders"), shop.rows());
                return shop.rows();
            });
            route.waiting().until("the index is searchable", () -> route.index().count() == shop.rows());
            System.err.printf(Locale.ROOT, "verify, load: %.1f s%n", load.seconds());
            Set<String> planted = plant(route);
            FutureTask<Boolean> writer = new FutureTask<>(this::write);
            new Thread(writer, "writer").start();
            List<Double> seconds = new ArrayList<>();
            try {
                for (int round = 1; round <= ROUNDS; round++) {
                    Result run = rig.time(() -> verify(route, planted));
                    System.err.printf(Locale.ROOT, "verify, run %d: %.1f s, %s%n", round, run.seconds(), run.cpu());
                    seconds.add(run.seconds());
                }
            } finally {
                writing = false;
            }
            attempt("write", writer::get);
            seconds.sort(null);
            double median = seconds.get(ROUNDS / 2);
            rig.report()
                    .note(
                            "verify found exactly the %d planted differences in all %d runs".formatted(PLANTED, ROUNDS),
                            String.format(
                                    Locale.ROOT,
                                    "%.1f s at the median (%.1f to %.1f), %.2fx the load's %.1f s",
                                    median,
                                    seconds.get(0),
                                    seconds.get(ROUNDS - 1),
                                    median / load.seconds(),
                                    load.seconds()));
        }
    }

    /** In rows with even ids, which the writer leaves alone. */
    private Set<String> plant(Route route) {
        Set<String> planted = new TreeSet<>();
        for (int i = 1; i <= PLANTED; i++) {
            int id = i * (shop.rows() / PLANTED / 2) * 2;
            String document = "/" + route.index().name() + "/%s/" + id;
            switch (i % 4) {
                case 0 -> shop.run("SET sql_log_bin = 0; UPDATE orders SET qty = qty + 1 WHERE id = " + id);
                case 1 -> rig.search().request("POST", document.formatted("_update"), "{\"doc\": {\"qty\": -1}}");
                case 2 -> shop.run("SET sql_log_bin = 0; DELETE FROM orders WHERE id = " + id);
                default -> rig.search().request("DELETE", document.formatted("_doc"));
            }
            planted.add(List.of("stale ", "stale ", "stray ", "missing ").get(i % 4) + id);
        }
        return planted;
    }

    /**
     * Each commit changes one hot row, and updates or deletes random ones. Commits are few, since each costs
     * all four servers a round trip on the cores that verify runs on.
     */
    private boolean write() throws SQLException, InterruptedException {
        Random random = new Random(1);
        try (Connection connection = shop.database().connect();
                Statement statement = connection.createStatement()) {
            connection.setCatalog(shop.shape().schema());
            connection.setAutoCommit(false);
            for (long due = System.nanoTime(); writing; due += TimeUnit.SECONDS.toNanos(1) / COMMITS_PER_SECOND) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                for (int i = 0; i < ROWS_PER_COMMIT; i++) {
                    String change = random.nextInt(10) == 0 ? "DELETE FROM orders" : "UPDATE orders SET qty = qty + 1";
                    statement.execute(change + " WHERE id = " + (3 + 2 * random.nextInt(shop.rows() / 2 - 1)));
                }
                statement.execute("UPDATE orders SET customer_id = customer_id + 1 WHERE id = 1");
                connection.commit();
            }
        }
        return true;
    }

    private long verify(Route route, Set<String> planted) {
        String report = millrace(
                "verify",
                "--json",
                "--connect",
                route.sink().worker().url(),
                route.sink().name());
        Set<String> found = Json.parse(report)
                .path("differences")
                .valueStream()
                .map(one -> one.path("kind").asText() + " " + one.path("id").asText())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!found.equals(planted)) {
            throw new TestbedException("verify did not find exactly " + planted + ", but said: " + report);
        }
        return shop.rows();
    }

    private static String millrace(String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(Project.root().resolve("millrace").toString());
        command.command().addAll(List.of(arguments));
        command.environment().merge("JAVA_OPTS", "-Xmx" + Rig.SMALL_HEAP, (given, heap) -> given + " " + heap);
        return attempt("run millrace", () -> {
            Process process =
                    command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            process.waitFor();
            return printed;
        });
    }
}
