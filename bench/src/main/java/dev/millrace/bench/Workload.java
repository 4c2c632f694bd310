package dev.millrace.bench;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;

/** The tables of {@code workload.sql}: {@code rows} to load, and as many changes to stream. */
record Workload(Database database, int rows) {
    static final int CHANGES_PER_TRANSACTION = 100;

    static Workload create(Database database, int rows) {
        database.run(Project.resource(Workload.class, "workload.sql").replace("$ROWS", String.valueOf(rows)));
        return new Workload(database, rows);
    }

    static String topic(String prefix, String table) {
        return prefix + ".shop." + table;
    }

    void signalReady() {
        database.run("INSERT INTO shop.ready VALUES ()");
    }

    void createArticles() {
        database.run(Project.resource(Workload.class, "articles.sql"));
    }

    void updateArticles() {
        database.run("UPDATE shop.articles SET revision = 2, body = UPPER(body)");
    }

    void churn() {
        database.run("CALL shop.churn(" + rows / CHANGES_PER_TRANSACTION + ")");
    }
}
