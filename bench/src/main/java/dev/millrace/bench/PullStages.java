package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.bench.Indexing.Route;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongSupplier;

/** The polling source and the Elasticsearch source into Kafka on the small worker, each beside its yardstick. */
record PullStages(Indexing indexing, int runs, Report report) {
    private static final int IDLE_POLLS = 10;
    private static final int LARGEST_PAGE = 10_000;

    void poll() {
        Database database = indexing.workload().database();
        int rows = indexing.workload().rows();
        database.run("""
                USE shop;
                ALTER TABLE orders ADD INDEX (updated_at);
                CREATE TABLE tenth LIKE orders;
                INSERT INTO tenth SELECT * FROM orders WHERE id <= %d""".formatted(rows / 10));
        compare(
                "polling load into Kafka",
                run -> load(
                        "poll" + run,
                        "shop.orders",
                        prefix -> Project.examplePollingSource(database, prefix, "shop\\.orders")),
                "binlog source's load",
                run -> load(
                        "log" + run,
                        "shop.orders",
                        prefix -> Project.exampleSource(database, prefix, "shop\\.orders")));
        idle("tenth", rows / 10);
        idle("orders", rows);
    }

    void search() {
        Workload workload = indexing.workload();
        Route filled = indexing.open("origin", Workload.topic("origin", "orders"));
        indexing.load(filled, Project.exampleSource(workload.database(), "origin", "shop\\.orders"), workload.rows());
        filled.source().stop();
        filled.sink().stop();
        // Merges that are still running would slow whichever comes first.
        indexing.search().request("POST", "/" + filled.index() + "/_forcemerge");
        indexing.search().request("POST", "/" + filled.index() + "/_refresh");
        compare(
                "Elasticsearch source into Kafka",
                run -> load(
                        "search" + run,
                        filled.index(),
                        prefix -> Project.exampleSearchSource(indexing.search(), prefix, filled.index())),
                "bare scroll",
                run -> BareScroll.rate(indexing.search(), filled.index(), workload.rows()));
        compare(
                "Elasticsearch source, records dropped in the worker",
                run -> readAndDrop("dropped" + run, filled.index()),
                "bare scroll",
                run -> BareScroll.rate(indexing.search(), filled.index(), workload.rows()));
        indexing.search().request("DELETE", "/" + filled.index());
    }

    /** Nothing reaches Kafka, so the time is that from the server's first fetch to its last. */
    private double readAndDrop(String prefix, String index) {
        Connector connector = indexing.worker().connector(prefix);
        Map<String, String> settings = Project.exampleSearchSource(indexing.search(), prefix, index);
        settings.putAll(Map.of(
                "sweep.enabled", "false",
                "transforms", "drop",
                "transforms.drop.type", "org.apache.kafka.connect.transforms.Filter"));
        // Validation searches too, so the connector is made first and started later.
        indexing.worker()
                .request(
                        "POST",
                        "/connectors",
                        Json.write(Map.of("name", prefix, "config", settings, "initial_state", "STOPPED")));
        LongSupplier fetches = () -> indexing.search()
                .request("GET", "/" + index + "/_stats/search")
                .at("/_all/total/search/fetch_total")
                .asLong();
        int rows = indexing.workload().rows();
        long base = fetches.getAsLong();
        Trace trace = Trace.of(connector::resume, () -> fetches.getAsLong() - base, rows / LARGEST_PAGE + 1, connector);
        connector.stop();
        connector.delete();
        return trace.result(rows, fetches.getAsLong() - base).rate();
    }

    /** They take turns, and the best run after the warm-up counts. */
    private void compare(String name, IntToDoubleFunction ours, String otherName, IntToDoubleFunction other) {
        double best = 0;
        double otherBest = 0;
        for (int run = 0; run <= runs; run++) {
            double otherRate = other.applyAsDouble(run);
            double rate = ours.applyAsDouble(run);
            System.err.printf(
                    Locale.ROOT, "%s, run %d: %,.0f records/s; %s: %,.0f%n", name, run, rate, otherName, otherRate);
            best = run == 0 ? 0 : Math.max(best, rate);
            otherBest = run == 0 ? 0 : Math.max(otherBest, otherRate);
        }
        report.note(
                name + ", " + Indexing.WORKER_HEAP + " heap",
                String.format(
                        Locale.ROOT,
                        "%,.0f records/s, %.2fx the %s (%,.0f)",
                        best,
                        best / otherBest,
                        otherName,
                        otherBest));
    }

    private double load(String prefix, String table, Function<String, Map<String, String>> settings) {
        Connector connector = indexing.worker().connector(prefix);
        String topic = prefix + "." + table;
        indexing.topics().create(topic, 1);
        return KafkaStages.measure(
                        indexing.workers(),
                        indexing.topics(),
                        connector,
                        topic,
                        indexing.workload().rows(),
                        () -> connector.start(settings.apply(prefix)))
                .rate();
    }

    /** By the server's own accounts, with one poll in each second. */
    private void idle(String table, int rows) {
        Connector connector = indexing.worker().connector("idle-" + table);
        String topic = Workload.topic(connector.name(), table);
        Map<String, String> settings =
                Project.examplePollingSource(indexing.workload().database(), connector.name(), "shop\\." + table);
        settings.put("poll.schedule", "* * * * * *");
        indexing.topics().create(topic, 1);
        connector.start(settings);
        Wait.upTo(Duration.ofMinutes(30))
                .watching(connector)
                .steadyFor(Duration.ofSeconds(2))
                .until(table + " is loaded", () -> indexing.topics().endOffset(topic, 0) > rows);
        List<String> before = accounts(table);
        attempt("wait", () -> {
            Thread.sleep(IDLE_POLLS * 1000L);
            return true;
        });
        List<String> after = accounts(table);
        connector.requireHealthy();
        connector.stop();
        connector.delete();
        indexing.topics().delete(topic);
        IntToDoubleFunction perPoll =
                i -> (Double.parseDouble(after.get(i)) - Double.parseDouble(before.get(i))) / IDLE_POLLS;
        report.note(
                String.format(Locale.ROOT, "idle poll of %,d rows", rows),
                String.format(
                        Locale.ROOT,
                        "%.0f rows fetched, %.1f ms in MySQL",
                        perPoll.applyAsDouble(0),
                        perPoll.applyAsDouble(1)));
    }

    /** The rows fetched from the table, and the milliseconds of the connector's statements. */
    private List<String> accounts(String table) {
        return indexing.workload()
                .database()
                .query("""
                USE performance_schema;
                SELECT (SELECT COUNT_FETCH FROM table_io_waits_summary_by_table WHERE OBJECT_SCHEMA = 'shop' AND OBJECT_NAME = '%s'),
                  (SELECT SUM(SUM_TIMER_WAIT) / 1e9 FROM events_statements_summary_by_user_by_event_name WHERE USER = '%s')
                """.formatted(table, Database.USER))
                .get(0);
    }
}
