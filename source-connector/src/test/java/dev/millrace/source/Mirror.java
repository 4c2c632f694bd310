package dev.millrace.source;

import dev.millrace.source.binlog.merge.BinlogMetricsMXBean;
import dev.millrace.source.emit.TroubledTablesMXBean;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.SourceRun;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** The binlog source on a database of its own. */
final class Mirror implements AutoCloseable {
    private static final Wait WAIT =
            Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 90))).every(Duration.ZERO);

    final Map<String, String> settings;

    private final Database database;
    private final String name;
    private final SourceRun source;
    private int fences;

    Mirror(Database database, String name) {
        this.database = database;
        this.name = name;
        source = new SourceRun(MySqlSourceConnector::new, Project.exampleSource(database, name, name + "\\..*"))
                .set("name", name, "reread.min.interval.ms", "100", "heartbeat.interval.ms", "1");
        settings = source.settings();
        database.run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        sql("CREATE TABLE fence (id INT PRIMARY KEY)");
    }

    String name() {
        return name;
    }

    void sql(String script) {
        database.run("USE " + name + ";\n" + script);
    }

    /** Defines a document by a statement, for the next start. The user may see the views that there are. */
    void select(String document, String statement) {
        if (!settings.containsKey("documents")) {
            allowViews();
        }
        if (settings.put("documents." + document + ".sql", statement) == null) {
            settings.put("documents." + document + ".database", name);
            settings.merge("documents", document, (others, unused) -> others + ',' + document);
        }
    }

    void allowViews() {
        sql("GRANT SHOW VIEW ON " + name + ".* TO " + Database.USER);
    }

    /** From the last {@link #storeOffset}, as after a crash. */
    void start() {
        source.start();
    }

    void storeOffset() {
        source.storeOffsets();
    }

    void storeOffsets(Map<Map<String, ?>, Map<String, ?>> offsets) {
        offsets.forEach((partition, offset) -> source.storedOffsets().put(partition, new HashMap<>(offset)));
    }

    /** Says whether there were any records. */
    boolean poll() {
        return source.poll();
    }

    void pollUntil(BooleanSupplier reached) {
        source.pollUntil("the source gets there", reached);
    }

    /** Polls until a write that is made now has come through. */
    void awaitFence() {
        String fence = Integer.toString(++fences);
        sql("INSERT INTO fence VALUES (" + fence + ")");
        pollUntil(() -> documents("fence").byId().containsKey(fence));
    }

    /** Polls until a later write has come through and nothing is pending. Returns the changes since the last time. */
    List<String> catchUp() {
        awaitFence();
        Map<String, String> partition = Map.of("server", settings.get("topic.prefix"));
        pollUntil(() -> source.latestOffset(partition).get("tables_pending").equals(0L));
        List<String> since = source.sent().stream()
                .filter(change -> !change.startsWith("fence"))
                .toList();
        source.sent().clear();
        return since;
    }

    /** A load can bring the fence before the stream has got there, so it may take a few turns. */
    void expect(String table, Supplier<Documents> want) {
        expectAll(List.of(table), unused -> want.get());
    }

    void expectAll(Collection<String> tables, Function<String, Documents> want) {
        WAIT.untilNoProblem(() -> {
            catchUp();
            return tables.stream()
                    .flatMap(table -> want
                            .apply(table)
                            .withoutNulls()
                            .differenceFrom(documents(table).withoutNulls())
                            .map(text -> name + "." + table + ": " + text + ' '
                                    + settings.getOrDefault("documents." + table + ".sql", "") + troubles())
                            .stream())
                    .findFirst();
        });
    }

    Documents documents(String table) {
        return source.documents(table);
    }

    Map<String, String> troubles() {
        return source.metrics("mysql-source", 0, TroubledTablesMXBean.class).getTroubledTables();
    }

    Map<String, Long> records() {
        return source.metrics("mysql-source", 0, BinlogMetricsMXBean.class).getRecordsByTable();
    }

    Map<String, String> problems() {
        return source.problems();
    }

    void awaitOnServer(String condition) {
        WAIT.every(Duration.ofMillis(100))
                .until(condition, () -> database.value("SELECT " + condition).equals("1"));
    }

    long passes() {
        return source.metrics("mysql-source", 0, BinlogMetricsMXBean.class).getPassesByReason().values().stream()
                .mapToLong(count -> count)
                .sum();
    }

    @Override
    public void close() {
        source.close();
    }

    boolean isRunning() {
        return source.isRunning();
    }
}
