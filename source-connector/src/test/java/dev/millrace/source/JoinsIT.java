package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Json;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.RandomShop;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JoinsIT extends WithEachDatabase {
    private static final String ORDERS = RandomShop.DOCUMENT;
    private static final String SOME_ROWS = """
            INSERT INTO customers VALUES ('a', 'Ann', 0, NULL), ('b', 'Bo', 0, 'a');
            INSERT INTO products VALUES (1, 'bolt'), (2, 'nut');
            INSERT INTO orders VALUES (1, 'a', 0), (2, 'B', 0), (3, NULL, 0);
            INSERT INTO items VALUES (1, 1, 1, 1), (2, 2, 2, 1), (3, 2, 1, 5);
            """;
    private static int tests;

    private Mirror mirror;

    @BeforeEach
    void createShop() {
        mirror = new Mirror(database, "shop" + ++tests);
        mirror.sql(RandomShop.TABLES + SOME_ROWS);
        mirror.settings.putAll(RandomShop.settings(mirror.name()));
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @Test
    void randomChangesAndCrashesLeaveEveryDocumentRight() {
        Random random = new Random(Long.getLong("millrace.seed", 7));
        RandomShop shop = new RandomShop(random);
        start();
        for (int round = 0; round < 10 * Long.getLong("millrace.seeds", 4); round++) {
            mirror.sql(shop.changes(1 + random.nextInt(12)) + (random.nextInt(6) == 0 ? shop.upheaval() : ""));
            if (random.nextInt(4) == 0) {
                mirror.poll();
                mirror.storeOffset();
                mirror.start();
            }
            expectOrders();
        }
    }

    @Test
    void aChangeRereadsOnlyTheRootsThatItTouches() {
        start();

        mirror.sql("UPDATE customers SET visits = 9");
        assertThat(mirror.catchUp()).isEmpty();

        mirror.sql("UPDATE products SET title = 'washer' WHERE id = 2");
        assertThat(mirror.catchUp()).containsExactly(ORDERS + " 2");

        mirror.sql("UPDATE items SET order_id = 3 WHERE id = 1");
        assertThat(mirror.catchUp()).containsExactlyInAnyOrder(ORDERS + " 1", ORDERS + " 3");

        mirror.sql("DELETE FROM products WHERE id = 2");
        assertThat(mirror.catchUp()).containsOnly(ORDERS + " 2");
        expectOrders();
    }

    @Test
    void aRestartOrANewNullableColumnRebuildsNothingButANewDefinitionDoes() {
        start();
        mirror.start();
        mirror.sql("CREATE INDEX by_title ON products (title)");
        assertThat(mirror.catchUp()).isEmpty();
        mirror.sql("ALTER TABLE orders ADD note INT");
        assertThat(mirror.catchUp()).isEmpty();
        assertThat(mirror.passes()).isZero();

        mirror.storeOffset();
        set("where", "id = 2");
        mirror.start();
        mirror.catchUp();
        assertThat(mirror.documents(ORDERS).byId()).containsOnlyKeys("2");
    }

    @Test
    void compositeKeysJoinAndAUniqueIndexTurnsAnArrayIntoAnObject() {
        mirror.sql("""
                CREATE TABLE notes (id INT PRIMARY KEY, order_id BIGINT UNSIGNED, state TINYINT, body JSON, KEY (state, order_id));
                CREATE INDEX by_state ON orders (state, id);
                INSERT INTO notes VALUES (2, 1, 0, '{"a": 1}'), (1, 1, 0, '[2]'), (3, 1, 1, '3')""");
        set("embed.notes.table", mirror.name() + ".NOTES");
        set("embed.notes.on", "ID=order_id and `state` = state");
        set("embed.notes.values", "body");
        mirror.start();
        mirror.catchUp();
        assertThat(field("1", "notes")).isEqualTo("[[2],{\"a\":1}]");

        mirror.sql("DELETE FROM notes WHERE id = 1; CREATE UNIQUE INDEX one ON notes (order_id, state)");
        mirror.catchUp();
        assertThat(field("1", "notes")).isEqualTo("{\"a\":1}");
        assertThat(field("2", "notes")).isEqualTo("null");
    }

    @Test
    void aDroppedTableCountsAsEmptyUntilItIsBack() {
        start();

        mirror.sql("RENAME TABLE items TO away; DROP TABLE customers");
        mirror.catchUp();
        assertThat(field("2", "items") + field("2", "customer")).isEqualTo("[]null");

        mirror.sql("RENAME TABLE away TO items, orders TO away");
        mirror.catchUp();
        assertThat(mirror.documents(ORDERS).byId()).isEmpty();

        mirror.sql("RENAME TABLE away TO orders;" + RandomShop.TABLES.substring(0, RandomShop.TABLES.indexOf(';')));
        expectOrders();
        assertThat(mirror.documents(ORDERS).byId()).hasSize(3);
    }

    @Test
    void aColumnThatGoesAndComesBackStopsNothing() {
        start();

        mirror.sql("ALTER TABLE customers DROP name");
        mirror.awaitFence();
        mirror.sql("ALTER TABLE customers ADD name CHAR(3) DEFAULT 'new'");

        expectOrders();
    }

    @Test
    void aDroppedColumnThatTheDefinitionNamesStopsTheTask() {
        mirror.settings.put("document.column.wait.ms", "500");
        start();

        mirror.sql("ALTER TABLE customers DROP name");

        assertThatThrownBy(mirror::catchUp).hasMessageContainingAll("customer.columns", "customers has no column name");
    }

    @Test
    void heavyDocumentsComeInSmallerBatchesAndOneOverTheLimitIsNamed() {
        mirror.sql("""
                CREATE TABLE photos (id INT AUTO_INCREMENT PRIMARY KEY, order_id INT, data MEDIUMTEXT, KEY (order_id));
                INSERT INTO photos (order_id, data) SELECT o.id, REPEAT('x', 1000000) FROM orders o, items, products""");
        set("embed.photos.table", mirror.name() + ".photos");
        set("embed.photos.on", "id = order_id");
        mirror.settings.put("document.max.bytes", "6500000");
        mirror.start();
        mirror.catchUp();
        assertThat(mirror.documents(ORDERS).byId().values())
                .extracting(order -> order.path("photos").size())
                .containsExactly(6, 6, 6);

        mirror.sql("UPDATE photos SET order_id = 2");

        assertThatThrownBy(mirror::catchUp).hasMessageContainingAll(ORDERS, "{\"id\":2}", "document.max.bytes");
    }

    @Test
    void validationNamesEveryProblemOnItsSetting() {
        mirror.sql("ALTER TABLE orders DROP KEY customer_code");
        set("embed.items.embed.product.table", mirror.name() + ".prodcuts");
        set("embed.items.order", "qantity");
        set("embed.items.where", "amount > 0");
        set("embed.customer.embed.friend.on", "visits = code");
        set("embed.state.table", mirror.name() + ".tags");
        set("embed.state.on", "id = id");

        Map<String, String> problems = problems();

        assertThat(problems).hasSize(6);
        assertThat(problems.get("embed.items.embed.product.table")).contains("no table", "prodcuts");
        assertThat(problems.get("embed.items.order")).contains("items has no column qantity");
        assertThat(problems.get("embed.items.where")).contains("amount");
        assertThat(problems.get("embed.customer.embed.friend.on")).contains("visits is an integer", "code is text");
        assertThat(problems.get("embed.state.table")).contains("has a column state too");
        String unindexed = problems.get("embed.customer.on");
        mirror.settings.put("document.allow.unindexed.joins", "true");
        assertThat(problems()).hasSize(5);
        mirror.settings.remove("document.allow.unindexed.joins");
        mirror.sql(unindexed.substring(unindexed.indexOf("CREATE INDEX"), unindexed.indexOf(", or set")));
        assertThat(problems()).hasSize(5);
    }

    @Test
    void theExampleGivesTheManualsDocument() throws IOException {
        String manual = Files.readString(Project.root().resolve("docs/joins.md"));
        database.run("CREATE DATABASE shop; USE shop;" + block(manual, "sql"));
        mirror.settings.keySet().removeIf(name -> name.startsWith("documents"));
        Json.MAPPER
                .readTree(Project.root().resolve("examples/joined-source.json").toFile())
                .path("config")
                .forEachEntry((name, value) -> {
                    if (name.startsWith("documents")) {
                        mirror.settings.put(name, value.asText());
                    }
                });

        mirror.start();
        mirror.catchUp();

        assertThat(mirror.documents("orders").byId())
                .isEqualTo(Map.of("7", Json.MAPPER.readTree(block(manual, "json"))));
    }

    private static String block(String markdown, String language) {
        return markdown.split("```" + language, -1)[1].split("```", -1)[0];
    }

    private Map<String, String> problems() {
        Map<String, String> problems = new TreeMap<>();
        new MySqlSourceConnector()
                .validate(mirror.settings)
                .configValues()
                .forEach(value -> value.errorMessages()
                        .forEach(message ->
                                problems.put(value.name().replace("documents." + ORDERS + ".", ""), message)));
        return problems;
    }

    private void start() {
        mirror.start();
        expectOrders();
        mirror.storeOffset();
    }

    private void set(String setting, String value) {
        mirror.settings.put("documents." + ORDERS + "." + setting, value);
    }

    private String field(String order, String name) {
        return mirror.documents(ORDERS).byId().get(order).path(name).toString();
    }

    private void expectOrders() {
        mirror.expect(ORDERS, () -> RandomShop.expected(database, mirror.name()));
    }
}
