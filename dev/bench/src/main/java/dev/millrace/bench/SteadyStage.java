package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How soon rows can be found while they arrive at a steady rate, in an index that the sink created. */
record SteadyStage(Rig rig) {
    private static final int ROWS_PER_COMMIT = 50;
    private static final int COMMITS_PER_SECOND = 100;
    private static final int SECONDS = 20;
    private static final int COMMITS = SECONDS * COMMITS_PER_SECOND;

    /** A bucket for each commit from the given row on. */
    private static final String COMMITS_FOUND = """
            {"size": 0, "track_total_hits": false, "query": {"range": {"id": {"gte": %d}}},
             "aggs": {"commits": {"histogram": {"field": "id", "interval": %d}}}}""";

    private static final int TABLE_MULTIPLE = 3;
    /** Copies of the orders, with ids below those of the live rows. */
    private static final String OLD_ROWS = """
            SET sql_log_bin = 0;
            INSERT INTO live SELECT id - %d, customer_id, status, total, qty, email, city, tags, note, attrs,
              created_at, updated_at FROM orders""";

    void measure() {
        if (!rig.options().warmUp().isZero()) {
            follow("steady_warm_up", (int) rig.options().warmUp().toSeconds() * COMMITS_PER_SECOND, "live");
        }
        rig.report().note("commit to searchable", follow("steady", COMMITS, "live"));
        rig.report().note("the same while another table loads", follow("steady_loading", COMMITS, "live", "orders"));
    }

    /** A requested re-read writes every document, and the live rows go to the same table. */
    void underPass() {
        Dataset shop = rig.shop();
        long rows = (long) TABLE_MULTIPLE * shop.rows();
        shop.unflushed("SET sql_log_bin = 0; TRUNCATE live");
        for (int copy = TABLE_MULTIPLE; copy > 0; copy--) {
            shop.unflushed(OLD_ROWS.formatted((long) copy * shop.rows() + 1));
        }
        try (Route route = Route.open(rig, "rewrite", shop.topics("live"))) {
            Map<String, String> source = shop.source(Contender.MILLRACE, "live");
            route.fill(source, rows);
            Index index = route.index();
            long loaded = index.writes();
            route.source().start(Settings.merge(source, Map.of("reread.tables", shop.tables("live"))));
            route.waiting().every(Duration.ofMillis(20)).until("the pass begins", () -> index.writes() > loaded);
            long began = System.nanoTime();
            String delays = follow(
                    route,
                    "rewrite",
                    done -> done % COMMITS_PER_SECOND != 0
                            || index.writes() - loaded - (long) done * ROWS_PER_COMMIT < rows);
            rig.report()
                    .note(
                            Report.format("commit to searchable, while a pass rewrites the table's %,d rows", rows),
                            Report.format("%s; the pass took %.0f s", delays, (System.nanoTime() - began) / 1e9));
        }
        shop.run("TRUNCATE live");
    }

    private String follow(String name, int total, String... tables) {
        Dataset shop = rig.shop();
        shop.run("TRUNCATE live; CALL add_live(0, 1)");
        TopicSet topics = new TopicSet(rig, Stream.of(tables).map(shop::topic).toList(), 1);
        try (Route route = Route.open(rig, name, topics)) {
            route.fill(shop.source(Contender.MILLRACE, tables), 1);
            return follow(route, name, done -> done < total)
                    + route.indices().stream()
                            .skip(1)
                            .map(other -> Report.format("; %,d rows loaded meanwhile", other.writes()))
                            .collect(Collectors.joining());
        }
    }

    /** {@code goesOn} is given the number of commits so far. */
    private String follow(Route route, String name, IntPredicate goesOn) {
        List<Long> commits = new CopyOnWriteArrayList<>();
        FutureTask<Double> writer = new FutureTask<>(() -> write(goesOn, commits));
        new Thread(writer, "steady").start();
        Delays delays = rig.observe(route.sink().worker(), name, () -> watch(route, commits, writer));
        return Report.format("%s commits, at %,.0f changes/s", delays, attempt("insert rows", writer::get));
    }

    /** Commit {@code n}, from 1, inserts the ids from {@code n * ROWS_PER_COMMIT}. Returns the rate reached. */
    private double write(IntPredicate goesOn, List<Long> commits) throws SQLException {
        try (Connection session = rig.shop().database().connect();
                Statement statement = session.createStatement()) {
            long start = System.nanoTime();
            for (long commit = 1; goesOn.test(commits.size()); commit++) {
                Delays.pause(Duration.ofNanos(start + commit * 1_000_000_000 / COMMITS_PER_SECOND - System.nanoTime()));
                statement.execute("CALL shop.add_live(%d, %d)".formatted(commit * ROWS_PER_COMMIT, ROWS_PER_COMMIT));
                commits.add(System.nanoTime());
            }
            return commits.size() * 1e9 * ROWS_PER_COMMIT / (System.nanoTime() - start);
        }
    }

    /** A commit counts as found once a search shows all of its rows, and all earlier ones. */
    private Delays watch(Route route, List<Long> commits, Future<Double> writer) {
        Delays delays = new Delays();
        route.waiting().every(Duration.ofMillis(30)).until("every commit can be found", () -> {
            boolean written = writer.isDone();
            int from = (delays.count() + 1) * ROWS_PER_COMMIT;
            JsonNode found = route.index().find(COMMITS_FOUND.formatted(from, ROWS_PER_COMMIT));
            long now = System.nanoTime();
            for (JsonNode bucket : found.at("/aggregations/commits/buckets")) {
                boolean next = bucket.path("key").asInt() == (delays.count() + 1) * ROWS_PER_COMMIT;
                if (next && bucket.path("doc_count").asInt() == ROWS_PER_COMMIT && delays.count() < commits.size()) {
                    delays.add(now - commits.get(delays.count()));
                }
            }
            return written && delays.count() == commits.size();
        });
        return delays;
    }
}
