package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The examples that no other test posts, with only addresses and logins filled in. */
class ExamplesIT {
    private static Stack stack;

    private final List<Connector> posted = new ArrayList<>();

    @BeforeAll
    static void startDatabase() {
        stack = SharedStack.get().with(SharedStack.startDatabase(Database.Kind.selected()));
        stack.database().run("CREATE DATABASE shop");
    }

    @AfterEach
    void deleteConnectors() {
        posted.forEach(Connector::delete);
    }

    @AfterAll
    static void closeDatabase() {
        stack.database().close();
    }

    @Test
    void shapedSource() {
        sql("""
                CREATE TABLE members (id INT PRIMARY KEY, full_name TEXT, interests TEXT, phone TEXT, password_hash TEXT, deleted_at DATE);
                INSERT INTO members VALUES (1, 'Ann', 'rye|oats', '555', 'x', NULL), (2, 'Bob', '', NULL, 'y', '2024-05-06')""");

        postSource("shaped-source.json");
        post("shaped-sink", Project.exampleSink(stack.search(), "shaped\\..*"));

        expect("shaped.shop.members", "{'1': {'id': 1, 'name': 'Ann', 'interests': ['rye', 'oats'], 'phone': '****'}}");
        sql("UPDATE members SET deleted_at = IF(id = 1, '2024-05-07', NULL)");
        expect("shaped.shop.members", "{'2': {'id': 2, 'name': 'Bob', 'interests': [], 'phone': null}}");
    }

    @Test
    void statementSource() {
        sql("""
                CREATE TABLE customers (id INT PRIMARY KEY, name TEXT, region CHAR(2), updated_at DATETIME);
                CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, total INT, updated_at DATETIME);
                INSERT INTO customers VALUES (1, 'Ann', 'eu', '2024-01-01'), (2, 'Bob', 'us', '2024-01-01');
                INSERT INTO orders VALUES (7, 1, 10, '2024-01-02'), (8, 2, 20, '2024-01-02')""");

        postSource("statement-source.json");
        post("views-sink", Project.exampleSink(stack.search(), "views\\..*"));

        expect(
                "views.shop.order_view",
                "{'7': {'id': 7, 'total': 10, 'customer': 'Ann', 'changed': '2024-01-02T00:00:00'}}");
        sql("UPDATE customers SET name = 'Anna', updated_at = '2024-01-03' WHERE id = 1");
        expect(
                "views.shop.order_view",
                "{'7': {'id': 7, 'total': 10, 'customer': 'Anna', 'changed': '2024-01-03T00:00:00'}}");
    }

    @Test
    void mergedShardsSink() {
        sql("""
                CREATE DATABASE shop_1; CREATE TABLE shop_1.orders_0 (id INT PRIMARY KEY) SELECT 7 id;
                CREATE DATABASE shop_2; CREATE TABLE shop_2.orders_0 (id INT PRIMARY KEY) SELECT 7 id""");

        post("shards-source", Project.exampleSource(stack.database(), "main", "shop_\\d+\\..*"));
        postSink("merged-shards-sink.json");

        expect("all-orders", "{'shop_1:orders_0:7': {'id': 7}, 'shop_2:orders_0:7': {'id': 7}}");
    }

    @Test
    void deadLetterSink() {
        stack.search()
                .request("PUT", "/main.shop.stock", "{\"mappings\": {\"properties\": {\"n\": {\"type\": \"byte\"}}}}");
        sql("CREATE TABLE stock (id INT PRIMARY KEY, n INT); INSERT INTO stock VALUES (1, 1000), (2, 1)");

        post(
                "stock-source",
                Project.examplePollingSource(stack.database(), "main", "shop\\.stock"),
                "tracking.column",
                "id");
        postSink("dead-letter-sink.json");

        expect("main.shop.stock", "{'2': {'id': 2, 'n': 1}}");
        List<String> reasons = new ArrayList<>();
        try (Topics topics = new Topics(stack.broker())) {
            Pipeline.PATIENT.until("a record is rejected", () -> {
                topics.read(
                        "shop-rejected",
                        record -> reasons.add(new String(
                                record.headers()
                                        .lastHeader("__connect.errors.exception.message")
                                        .value(),
                                UTF_8)));
                return !reasons.isEmpty();
            });
        }
        assertThat(reasons.get(0)).contains("main.shop.stock");
    }

    private static void sql(String script) {
        stack.database().run("USE shop; " + script);
    }

    private void postSource(String file) {
        Map<String, String> settings = Project.example(file);
        settings.putAll(Project.login(stack.database()));
        post(file, settings);
    }

    private void postSink(String file) {
        post(file, Project.example(file), "connection.url", stack.search().url());
    }

    private void post(String name, Map<String, String> settings, String setting, String value) {
        settings.put(setting, value);
        post(name, settings);
    }

    private void post(String name, Map<String, String> settings) {
        Connector connector = stack.worker().connector(name);
        posted.add(connector);
        connector.start(settings);
    }

    /** The documents by id, in JSON with single quotes. */
    private void expect(String index, String byId) {
        Documents want = new Documents(Json.parse(byId.replace('\'', '"'))
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        Pipeline.PATIENT
                .watching(posted.toArray(Connector[]::new))
                .untilNoProblem(() -> want.differenceFrom(Documents.inIndex(stack.search(), index)));
    }
}
