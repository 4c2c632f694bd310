package dev.millrace.bench;

import static java.util.stream.Collectors.joining;

import dev.millrace.testbed.Worker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Thousands of small tables into one index, on the small heap. Connect creates the topics, as it does for a user. */
record ManyTablesStage(Rig rig, boolean sharesTopic) {
    private static final int ROWS = 20;
    private static final int CHANGES = 100;
    private static final String INDEX = "many";
    private static final String TABLE =
            "CREATE TABLE many.t%1$d LIKE orders; INSERT INTO many.t%1$d SELECT * FROM orders WHERE id <= %2$d;";

    void measure() {
        try (Dataset template = Dataset.create(rig, new Shape("template", Shape.SHOP.definition()), 100)) {
            measure(template, Math.max(1, rig.options().rows() / 200));
        }
    }

    private void measure(Dataset shop, int tables) {
        shop.unflushed("SET sql_log_bin = 0; CREATE DATABASE many;"
                + IntStream.range(0, tables)
                        .mapToObj(table -> TABLE.formatted(table, ROWS))
                        .collect(joining()));
        String prefix = sharesTopic ? "one" : "each";
        List<String> topics = sharesTopic
                ? List.of(prefix + ".shared-tables")
                : IntStream.range(0, tables)
                        .mapToObj(table -> prefix + ".many.t" + table)
                        .toList();
        Worker worker = rig.smallWorker();
        Index index = new Index(rig.search(), INDEX);
        Map<String, String> source = Settings.merge(
                Contender.MILLRACE.sourceSettings(rig, shop.database(), prefix, "many\\..*"),
                Map.of("shared.topic.tables", sharesTopic ? ".*" : ""));
        Route route = new Route(
                rig,
                Contender.MILLRACE,
                worker.connector(prefix + "_source"),
                worker.connector(prefix + "_sink"),
                new TopicSet(rig, topics, 1));
        try {
            route.startSink(Map.of("topics.regex", prefix + "\\..*", "index", INDEX, "id", "${table}:${key}"));
            String result = rig.observe(worker, prefix, () -> loadAndChange(shop, route, source, index, tables));
            String title = "%,d tables in " + (sharesTopic ? "one topic" : "a topic each") + " on 256 MB";
            rig.report().note(Report.format(title, tables), result);
        } finally {
            Connectors.remove(route.source());
            Connectors.remove(route.sink());
            index.delete();
            route.topics().delete();
            shop.unflushed("SET sql_log_bin = 0; DROP DATABASE many");
        }
    }

    /** The changes begin while the tables' sweeps are still under way. */
    private String loadAndChange(Dataset shop, Route route, Map<String, String> source, Index index, int tables) {
        long posted = System.nanoTime();
        route.source().start(source);
        route.waiting().until("the index is full", () -> index.writes() >= (long) tables * ROWS);
        double seconds = (System.nanoTime() - posted) / 1e9;
        Delays delays = new Delays();
        for (int change = 1000; change < CHANGES + 1000; change++) {
            int table = change * 47 % tables;
            String sql = "UPDATE many.t%d SET qty = %d WHERE id = 1".formatted(table, change);
            delays.add(route.delay(shop, sql, index, "t" + table + ":1", "/qty", change));
        }
        return Report.format("in the index %.1f s after the POST; then a change until readable: %s", seconds, delays);
    }
}
