package dev.millrace.bench;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Worker;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A shape's schema on its server: {@code rows} to load, and as many changes to stream. */
final class Dataset implements AutoCloseable {
    static final int CHANGES_PER_TRANSACTION = 100;

    private final Rig rig;
    private final Shape shape;
    private final Database database;
    private final int rows;
    private final Set<String> scripts = new HashSet<>();
    private final Map<Contender, Bookmark> bookmarks = new EnumMap<>(Contender.class);

    private Dataset(Rig rig, Shape shape, int rows) {
        this.rig = rig;
        this.shape = shape;
        this.database = rig.database(shape.server());
        this.rows = rows;
    }

    static Dataset create(Rig rig, Shape shape, int rows) {
        System.err.printf("Making %d rows of %s...%n", rows, shape);
        Dataset data = new Dataset(rig, shape, rows);
        data.database.run("CREATE DATABASE `" + shape.schema() + "`");
        data.add("common");
        shape.scripts().forEach(data::add);
        return data;
    }

    /** Runs a script once. What it does is not logged, and not waited for on disk. */
    void add(String script) {
        if (scripts.add(script)) {
            String sql = Project.resource(Dataset.class, "sql/" + script + ".sql");
            unflushed("SET sql_log_bin = 0;\n" + sql.replace("$ROWS", String.valueOf(rows)));
        }
    }

    /** The rows of the script's last statement. */
    List<List<String>> query(String script) {
        return database.query("""
                USE `%1$s`;
                /*!80000 SET cte_max_recursion_depth = %2$d */;
                /*M! SET max_recursive_iterations = %2$d */;
                %3$s""".formatted(shape.schema(), Integer.MAX_VALUE, script));
    }

    void run(String script) {
        query(script);
    }

    Shape shape() {
        return shape;
    }

    Database database() {
        return database;
    }

    int rows() {
        return rows;
    }

    /** Its sources' {@code topic.prefix}. */
    String prefix() {
        return shape.schema();
    }

    /** The pattern for the tables of these names, numbered or not. */
    String tables(String... names) {
        return shape.schema() + "\\.(" + String.join("|", names) + ")(_[0-9]+)?";
    }

    /** The topics of those tables. */
    TopicSet topics(String name) {
        String sql = "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()"
                + " AND TABLE_NAME REGEXP '^" + name + "(_[0-9]+)?$'";
        return new TopicSet(
                rig, query(sql).stream().map(row -> topic(row.get(0))).toList(), shape.partitions());
    }

    /** The topics that a contender's source writes for those tables. */
    TopicSet topics(String name, Contender contender) {
        return shape.sourceSettings(contender).containsKey("shared.topic.tables") ? sharedTopic() : topics(name);
    }

    TopicSet sharedTopic() {
        return new TopicSet(rig, List.of(prefix() + ".shared-tables"), shape.partitions());
    }

    String topic(String table) {
        return prefix() + "." + shape.schema() + "." + table;
    }

    /** The settings of a source for those tables. */
    Map<String, String> source(Contender contender, String... names) {
        return Settings.merge(
                contender.sourceSettings(rig, database, prefix(), tables(names)), shape.sourceSettings(contender));
    }

    Worker worker(Contender contender) {
        return rig.worker(contender, Rig.LARGE_HEAP, shape.workerSettings());
    }

    /** The contender's place before the changes, which are made on the first call. All read the same ones. */
    Bookmark beforeChanges(Contender contender) {
        if (bookmarks.isEmpty()) {
            rig.options().contenders().forEach(each -> bookmarks.put(each, Bookmark.take(this, each)));
            System.err.printf("Making %d changes...%n", rows);
            unflushed("CALL churn(" + rows + ")");
        }
        return Objects.requireNonNull(bookmarks.get(contender));
    }

    @Override
    public void close() {
        Stream.of("orders", shape.streamed()).forEach(name -> topics(name).delete());
        sharedTopic().delete();
        unflushed("SET sql_log_bin = 0; DROP DATABASE `" + shape.schema() + "`");
    }

    void unflushed(String script) {
        database.run("SET GLOBAL sync_binlog = 0, GLOBAL innodb_flush_log_at_trx_commit = 0");
        try {
            run(script);
        } finally {
            database.run("SET GLOBAL sync_binlog = 1, GLOBAL innodb_flush_log_at_trx_commit = 1");
        }
    }
}
