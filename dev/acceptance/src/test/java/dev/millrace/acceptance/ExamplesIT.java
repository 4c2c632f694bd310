package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

    @Test
    void catalogue() throws IOException {
        postFolder("catalogue");
        String near = "{'query': {'geo_distance': {'distance': '50km', 'made_at': {'lat': 53.96, 'lon': -1.08}}}}";
        expectIds("products", near, "1", "2");
        expectSuggestions("sto", "Stoneware mug", "Stoneware teapot");
        expectSuggestions("douro", "Douro Forge Steel kettle");
        expectFacet("products", "categories", Map.of("Tea", 2, "Tableware", 2, "Cookware", 1));
        expectFacet("products", "colours", Map.of("blue", 2, "black", 1));
        expectIds("products", "{'query': {'range': {'price': {'lt': 40}}}}", "2");

        stack.database().run("""
            USE catalogue;
            UPDATE makers SET name = 'Ouse Forge', latitude = 53.9, longitude = -1.1 WHERE id = 2;
            UPDATE products SET listed = NOT listed WHERE id IN (2, 4);
            UPDATE categories SET name = 'Brewing' WHERE id = 1;
            UPDATE variants SET stock = 2 WHERE id = 2""");
        expectIds("products", near, "1", "3", "4");
        expectSuggestions("ouse", "Ouse Forge Steel kettle", "Ouse Forge Steel trivet");
        expectFacet("products", "categories", Map.of("Brewing", 2, "Tableware", 1, "Cookware", 1));
        expectIds("products", "{'query': {'range': {'price': {'lt': 40}}}}", "1");
        expectIds("products", "{'query': {'term': {'in_stock': false}}}", "4");
    }

    @Test
    void posts() throws IOException {
        postFolder("posts");
        // As text, 240 would sort before 45.
        String slow = "{'query': {'range': {'minutes': {'gt': 100}}}}";
        expectIds("posts", slow, "1");
        expectIds("posts", "{'query': {'range': {'baked_on': {'gte': '2026-02-01'}}}}", "1");
        expectIds("posts", "{'query': {'match': {'body': 'starter'}}}", "1", "2");
        expectFacet("posts", "tags", Map.of("rye", 1, "slow", 1, "quick", 1));

        stack.database().run("""
            USE blog;
            UPDATE posts SET state = 'public' WHERE id = 3;
            DELETE FROM properties WHERE post_id = 1 AND name = 'minutes';
            INSERT INTO properties (post_id, name, value) VALUES (3, 'tag', 'slow'), (2, 'rating', '4.8')""");
        expectIds("posts", slow, "3");
        expectIds("posts", "{'query': {'range': {'rating': {'gt': 4.6}}}}", "2");
        expectFacet("posts", "tags", Map.of("rye", 1, "slow", 2, "quick", 1));
    }

    private void postFolder(String folder) throws IOException {
        stack.database().run(Files.readString(Project.root().resolve("examples/" + folder + "/schema.sql")));
        postSource(folder + "/source.json");
        postSink(folder + "/sink.json");
    }

    private void expectIds(String index, String search, String... ids) {
        expectAnswer(index, search, answer -> sorted(answer.at("/hits/hits"), "_id"), List.of(ids));
    }

    private void expectSuggestions(String prefix, String... texts) {
        String search = "{'suggest': {'typed': {'prefix': '" + prefix + "', 'completion': {'field': 'suggest'}}}}";
        expectAnswer(
                "products", search, answer -> sorted(answer.at("/suggest/typed/0/options"), "text"), List.of(texts));
    }

    private void expectFacet(String index, String field, Map<String, Integer> counts) {
        expectAnswer(
                index,
                "{'aggs': {'facet': {'terms': {'field': '" + field + "'}}}}",
                answer -> answer.at("/aggregations/facet/buckets")
                        .valueStream()
                        .collect(Collectors.toMap(
                                bucket -> bucket.path("key").asText(),
                                bucket -> bucket.path("doc_count").asInt())),
                counts);
    }

    private static List<String> sorted(JsonNode list, String field) {
        return list.valueStream()
                .map(item -> item.path(field).asText())
                .sorted()
                .toList();
    }

    /** The search is JSON with single quotes. */
    private void expectAnswer(String index, String search, Function<JsonNode, Object> reading, Object want) {
        Pipeline.PATIENT.watching(posted.toArray(Connector[]::new)).untilNoProblem(() -> {
            JsonNode answer = stack.search().request("POST", "/" + index + "/_search", search.replace('\'', '"'));
            return reading.apply(answer).equals(want)
                    ? Optional.empty()
                    : Optional.of("want " + want + " in " + answer);
        });
    }

    private static void sql(String script) {
        stack.database().run("USE shop; " + script);
    }

    private void postSource(String file) {
        Map<String, String> settings = Project.example(file);
        settings.putAll(Project.login(stack.database()));
        post(file.replace('/', '-'), settings);
    }

    private void postSink(String file) {
        post(
                file.replace('/', '-'),
                Project.example(file),
                "connection.url",
                stack.search().url());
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
