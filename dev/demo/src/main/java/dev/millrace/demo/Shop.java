package dev.millrace.demo;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The shop's tables, their indices, and the two connectors between. */
final class Shop {
    static final String PRODUCTS = index("products");
    static final String ORDER_PAGES = "demo.order_pages";
    static final String ORDER_PAGES_SQL = Project.resource(Shop.class, "order-pages.sql");
    private static final Wait WAIT = Wait.upTo(Duration.ofMinutes(2)).every(Duration.ofMillis(20));

    private final Stack stack;
    private final Connector source;
    private final Connector sink;

    Shop(Stack stack) {
        this.stack = stack;
        this.source = stack.worker().connector("shop-source");
        this.sink = stack.worker().connector("shop-sink");
    }

    private static String index(String table) {
        return "demo.shop." + table;
    }

    void open() {
        stack.database().run(Project.resource(Shop.class, "shop.sql"));
        Map<String, String> settings = Project.exampleSource(stack.database(), "demo", "shop\\..*");
        settings.putAll(Map.of(
                "documents",
                "order_pages",
                "documents.order_pages.database",
                "shop",
                "documents.order_pages.sql",
                ORDER_PAGES_SQL));
        source.start(settings);
        sink.start(Project.exampleSink(stack.search(), "demo\\..*"));
    }

    /** Waits until every index equals its table, and returns the number of rows. */
    int awaitMirror() {
        int count = 0;
        for (List<String> row : stack.database().query("SHOW TABLES FROM shop")) {
            String table = row.get(0);
            Documents rows = Documents.inTable(stack.database(), "shop", table);
            awaitIndex(index(table), rows);
            count += rows.byId().size();
        }
        stack.database()
                .run("CREATE DATABASE IF NOT EXISTS expected; USE shop; CREATE OR REPLACE VIEW expected.order_pages AS "
                        + ORDER_PAGES_SQL);
        awaitIndex(ORDER_PAGES, Documents.inTable(stack.database(), "expected", "order_pages"));
        return count;
    }

    /** Makes a change, and measures from its commit until a search has this many hits. */
    Duration timeUntilFound(String change, String index, String query, int hits) {
        String search = Json.write(Map.of("query", Map.of("query_string", Map.of("query", query))));
        stack.database().run("USE shop; " + change);
        long committed = System.nanoTime();
        await(() -> {
            int found = stack.search()
                    .request("POST", "/" + index + "/_count", search)
                    .path("count")
                    .asInt(-1);
            return found == hits ? Optional.empty() : Optional.of(query + " finds " + found + ", not " + hits);
        });
        return Duration.ofNanos(System.nanoTime() - committed);
    }

    private void awaitIndex(String index, Documents want) {
        await(() ->
                want.differenceFrom(Documents.inIndex(stack.search(), index)).map(problem -> index + ": " + problem));
    }

    private void await(Supplier<Optional<String>> problem) {
        WAIT.watching(source, sink).untilNoProblem(problem);
    }
}
