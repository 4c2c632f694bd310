package dev.millrace.source.poll;

import dev.millrace.source.emit.TroubledTablesMXBean;
import dev.millrace.source.poll.engine.PollingMetricsMXBean;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.SourceRun;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A database of its own, and the polling source on it, under a user who has only SELECT. It makes no passes unless asked to. */
final class Shop implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String name;
    final SourceRun source;
    private final Database database;

    Shop(Database database, String script) {
        this(database, "shop" + COUNT.incrementAndGet(), script);
    }

    Shop(Database database, String name, String script) {
        this.name = name;
        this.database = database;
        database.run(
                "CREATE DATABASE %1$s CHARACTER SET utf8mb4; CREATE USER %1$s IDENTIFIED BY 'p'; GRANT SELECT ON %1$s.* TO %1$s"
                        .formatted(name));
        sql(script);
        source = new SourceRun(
                        MySqlPollingSourceConnector::new, Project.examplePollingSource(database, name, name + "\\..*"))
                .set("name", name, "database.user", name, "database.password", "p")
                .set(
                        "poll.interval.ms",
                        "10",
                        "heartbeat.interval.ms",
                        "1",
                        "pass.interval.ms",
                        "0",
                        "lookback.min.rows",
                        "0");
    }

    /** A query for the numbers from 1 up, as {@code n}. */
    static String numbers(int count) {
        String digit = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        return "(SELECT * FROM (SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d n FROM %1$s a, %1$s b, %1$s c, %1$s e) every WHERE n <= %2$d) numbers"
                .formatted(digit, count);
    }

    void sql(String script) {
        database.run("USE " + name + ";\n" + script);
    }

    /** Polls until the documents have the table's columns {@code id} and {@code a}, and no others. */
    void mirror(String table) {
        source.expect(
                table,
                Documents.selected(database, "SELECT id, JSON_OBJECT('id', id, 'a', a) FROM " + name + "." + table));
    }

    /** With a tracking column that stays out of the records. */
    void start() {
        source.set("column.exclude.list", ".*\\.updated_at").start();
    }

    PollingMetricsMXBean metrics() {
        return source.metrics("mysql-polling-source", 0, PollingMetricsMXBean.class);
    }

    Map<String, String> troubles() {
        return troubles(0);
    }

    Map<String, String> troubles(int task) {
        return source.metrics("mysql-polling-source", task, TroubledTablesMXBean.class)
                .getTroubledTables();
    }

    String awaitTrouble(String table) {
        source.pollUntil(table + " is reported", () -> troubles().containsKey(name + "." + table));
        return troubles().get(name + "." + table);
    }

    long count(Map<String, Long> byTable, String table) {
        return byTable.getOrDefault(name + "." + table, 0L);
    }

    /** A row that the load's pass meets before a poll does is sent by both. */
    void awaitLoad(String table) {
        source.pollUntil("the load has ended", () -> count(metrics().getPasses(), table) > 0);
    }

    /** Waits for three more polls, and returns what was sent since the last call. */
    List<String> rest(String table) {
        long polls = count(metrics().getPolls(), table);
        source.pollUntil("three polls have ended", () -> count(metrics().getPolls(), table) >= polls + 3);
        source.poll();
        List<String> sent = List.copyOf(source.sent());
        source.sent().clear();
        return sent;
    }

    /** Waits until the stored cursor holds this text. */
    void awaitCursor(String table, String text) {
        source.pollUntil("the cursor is at " + text, () -> {
            source.storeOffsets();
            Map<String, Object> offset = source.storedOffsets().getOrDefault(partition(table), Map.of());
            return "".equals(offset.get("pass"))
                    && offset.get("cursor").toString().contains(text);
        });
    }

    Map<String, String> partition(String table) {
        return Map.of("server", name, "table", name + "." + table);
    }

    @Override
    public void close() {
        source.close();
    }
}
