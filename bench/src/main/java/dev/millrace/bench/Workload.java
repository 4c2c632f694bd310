package dev.millrace.bench;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import java.util.Map;

/** The tables of {@code workload.sql}: {@code rows} to load, and as many changes to stream. */
record Workload(Database database, int rows) {
    static final int CHANGES_PER_TRANSACTION = 100;
    /** An order, its customer and five items. */
    static final int ROWS_PER_PURCHASE = 7;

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

    /** The number of joined documents. */
    int purchases() {
        return rows / 10;
    }

    void createPurchases() {
        database.run(Project.resource(Workload.class, "joins.sql").replace("$ROWS", String.valueOf(purchases())));
    }

    static String joinedTopic(String prefix) {
        return prefix + ".purchases";
    }

    /** The example source, for the joined documents and the table {@code pulse}. */
    Map<String, String> joinedSource(String prefix) {
        Map<String, String> settings = Project.exampleSource(database, prefix, "shop\\.pulse");
        settings.putAll(Map.of(
                "documents", "purchases",
                "documents.purchases.table", "shop.purchases",
                "documents.purchases.embed.customer.table", "shop.customers",
                "documents.purchases.embed.customer.on", "customer_id = id",
                "documents.purchases.embed.items.table", "shop.items",
                "documents.purchases.embed.items.on", "id = order_id"));
        return settings;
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
