package dev.millrace.cli.status;

import static dev.millrace.cli.Shop.PATIENTLY;
import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Millrace;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Search;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusIT {
    private static final String SOURCE = "/connectors/0/";
    private static final String SINK = "/connectors/1/";

    @Test
    void showsLoadLagFailureAndDeadLetters(@TempDir Path folder) throws InterruptedException {
        try (Shop shop = new Shop("watched", 1000)) {
            shop.sql("ANALYZE TABLE item");
            shop.stack.search().request("PUT", "/" + shop.index(), """
                    {"mappings": {"properties": {"stock": {"type": "byte"}}}}""");
            shop.source.put("shared.topic.tables", ".*");
            shop.source.putAll(Map.of("snapshot.max.rows.per.second", "4", "incremental.snapshot.chunk.size", "2"));
            shop.start();
            Connector source = shop.stack.worker().connector(shop.sourceName());
            Connector sink = shop.stack.worker().connector(shop.sinkName());

            JsonNode loading = await(
                    shop,
                    status -> status.at(SOURCE + "load/rowsDone").asInt() > 0
                            && status.at(SINK + "progress/0/secondsLeft").isNumber());
            assertThat(loading.path("health").asText()).as(loading.toString()).isEqualTo("LOADING");
            assertThat(shop.run("status").expect(1).out()).contains("% load of watched.item", "incomplete");
            assertThat(loading.at(SINK + "progress/0/done").asInt()).isBetween(1, 999);
            assertThat(loading.at(SOURCE + "load/rowsExpected").asInt()).isBetween(500, 2000);

            shop.source.keySet().removeIf(setting -> setting.contains("snapshot"));
            source.start(shop.source);
            shop.run("wait").expect(0);
            assertThat(shop.stack.search().count(shop.index(), Search.MATCH_ALL))
                    .isEqualTo(1000);
            assertThat(shop.run("status", "--strict").expect(0).out())
                    .containsPattern("watched-source +RUNNING +1/1 +\\d+ s +[\\d,]+ bytes +done")
                    .contains("Healthy.");
            isRedUntilARereadEnds(shop, source);

            source.stop();
            shop.sql("UPDATE item SET title = REPEAT('x', 40); UPDATE item SET stock = 1000 WHERE id IN (7, 8)");
            JsonNode behind =
                    await(shop, status -> status.at(SOURCE + "lag/seconds").asInt() > 0);
            assertThat(behind.at(SOURCE + "lag/amount").asInt()).isGreaterThan(40_000);
            assertThat(behind.at(SINK + "lag/seconds").asInt()).isPositive();
            assertThat(shop.run("status", "--max-lag=0").expect(1).out())
                    .contains("STOPPED. Resume it", "behind MySQL");
            assertThat(shop.run("wait").expect(1).out()).contains("watched-source is STOPPED");

            source.resume();
            await(shop, status -> status.at(SOURCE + "state").asText().equals("RUNNING"));
            assertThat(shop.run("wait").expect(1).out()).contains("stock", "Correct the row");
            assertThat(shop.run("status").expect(1).out()).contains("stock", "Correct the row");

            Map<String, String> broken = new HashMap<>(shop.sink);
            broken.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
            sink.start(broken);
            JsonNode failed =
                    await(shop, status -> status.at(SINK + "state").asText().equals("FAILED"));
            assertThat(failed.at(SINK + "error").asText())
                    .contains("JsonConverter")
                    .doesNotContain("\tat ");

            shop.sink.putAll(Map.of(
                    "errors.tolerance", "all",
                    "errors.deadletterqueue.topic.name", "watched-rejected",
                    "errors.deadletterqueue.context.headers.enable", "true",
                    "errors.deadletterqueue.topic.replication.factor", "1"));
            Cli.run("apply", "--connect", shop.url(), shop.save(folder)).expect(0);
            await(
                    shop,
                    status -> status.at(SINK + "deadLetters").asInt() == 2
                            && status.at(SINK + "lag/amount").asInt(-1) == 0);
            deadLettersCountUntilTheirRowsArrive(shop);
            lostDeadLettersCountUntilARepair(shop, folder);
            sink.requireHealthy();
            watchShowsItAgain(shop);
        }
    }

    /** The one changed row is in no sample, and the pass skips all the other documents. */
    private static void isRedUntilARereadEnds(Shop shop, Connector source) {
        Map<String, String> slow = new HashMap<>(shop.source);
        slow.putAll(Map.of("snapshot.max.rows.per.second", "4", "incremental.snapshot.chunk.size", "2"));
        source.start(slow);
        shop.run("wait").expect(0);
        shop.sql("SET binlog_format = STATEMENT; UPDATE item SET stock = 3 WHERE id = 900");
        await(shop, status -> status.path("health").asText().equals("REREADING"));
        assertThat(shop.run("status").expect(1).out()).contains("% re-read of watched.item");
        assertThat(shop.run("wait", "--timeout=1s").expect(1).out()).contains("has not caught up");

        source.start(shop.source);
        shop.run("wait").expect(0);
        assertThat(shop.stack.search().count(shop.index(), "{\"term\": {\"stock\": 3}}"))
                .isOne();
        shop.run("status", "--strict").expect(0);
    }

    private static void deadLettersCountUntilTheirRowsArrive(Shop shop) {
        assertThat(shop.run("dead-letters").expect(1).out())
                .contains("watched.item {\"id\":7}", "field [stock] of type [byte]", "2 still rejected");
        assertThat(shop.run("explain", "--table=item", "--key=7").expect(1).out())
                .contains("field [stock]", "--dead-letters");
        shop.sql("UPDATE item SET stock = 1 WHERE id = 7");
        assertThat(shop.run("wait").expect(1).out()).contains("Still rejected: 1 row", "{\"id\":8}");
        shop.run("status").expect(1);

        shop.stack.search().request("PUT", "/" + shop.index() + "/_mapping", """
                {"properties": {"stock": {"type": "byte", "ignore_malformed": true}}}""");
        assertThat(shop.run("repair", "--dead-letters").expect(0).out()).contains("read 1 rows of watched.item again");
        assertThat(shop.run("dead-letters").expect(0).out()).contains("0 still rejected, 2 since arrived");
        shop.run("status").expect(0);
    }

    /** The row is in no sample, so its letter is all that tells of it. */
    private static void lostDeadLettersCountUntilARepair(Shop shop, Path folder) {
        String mapping = "{\"properties\": {\"stock\": {\"type\": \"byte\", \"ignore_malformed\": %s}}}";
        shop.stack.search().request("PUT", "/" + shop.index() + "/_mapping", mapping.formatted(false));
        shop.sql("UPDATE item SET stock = 1000 WHERE id = 900");
        assertThat(shop.run("wait").expect(1).out()).contains("{\"id\":900}");
        shop.stack.search().request("PUT", "/" + shop.index() + "/_mapping", mapping.formatted(true));
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", shop.stack.broker().address()))) {
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "watched-rejected");
            PATIENTLY.until(
                    "the sink has lifted the topic's retention",
                    () -> attempt(
                                    "describe the topic",
                                    () -> admin.describeConfigs(List.of(topic))
                                            .all()
                                            .get())
                            .get(topic)
                            .get("retention.ms")
                            .value()
                            .equals("-1"));
            Map<TopicPartition, RecordsToDelete> all =
                    Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(-1));
            attempt("delete the letters", () -> admin.deleteRecords(all).all().get());
        }
        assertThat(shop.run("repair", "--dead-letters").expect(0).err()).contains("cannot be read any more");
        shop.run("repair", "--dry-run").expect(1);
        for (String command : List.of("status", "wait", "dead-letters")) {
            assertThat(shop.run(command).expect(1).out()).contains("cannot be read any more", "millrace repair");
        }

        shop.run("repair").expect(0);
        assertThat(shop.stack.search().count(shop.index(), "{\"term\": {\"_ignored\": \"stock\"}}"))
                .isEqualTo(2);
        shop.run("dead-letters").expect(0);
        shop.sink.put("linger.ms", "10");
        Cli.run("apply", "--connect", shop.url(), shop.save(folder)).expect(0);
        await(shop, status -> status.path("health").asText().equals("HEALTHY"));
    }

    @Test
    void isRedForAHeldSweepAnOutdatedIndexAndATroubledTable() {
        try (Shop shop = new Shop("doubtful", 300)) {
            shop.start();
            shop.run("wait").expect(0);
            Connector source = shop.stack.worker().connector(shop.sourceName());

            source.stop();
            shop.sql("DELETE FROM item WHERE id > 10");
            assertThat(source.resetOffsets()).isEmpty();
            source.resume();
            isRedUntilARequestedPass(shop, "is held");

            shop.sink.put("mapping.overrides", "{\"stock\": \"keyword\"}");
            shop.stack.worker().connector(shop.sinkName()).start(shop.sink);
            isRedUntilARequestedPass(shop, "reread.tables");

            shop.source.put("errors.tolerance", "all");
            source.start(shop.source);
            await(shop, status -> status.path("health").asText().equals("UNKNOWN"));
            assertThat(shop.run("status", "--strict").expect(1).out()).contains("Changes that have failed");

            shop.sql("CREATE TABLE keyless (a INT); INSERT INTO keyless VALUES (1)");
            await(shop, status -> status.at(SOURCE + "problems").toString().contains("doubtful.keyless"));
            shop.run("status").expect(1);
        }
    }

    private static void isRedUntilARequestedPass(Shop shop, String problem) {
        await(shop, status -> status.at(SINK + "problems").toString().contains(problem));
        shop.run("status").expect(1);
        shop.run("wait", "--timeout=1s").expect(1);

        shop.source.putAll(Map.of("reread.tables", "doubtful.item", "reread.id", problem));
        shop.stack.worker().connector(shop.sourceName()).start(shop.source);
        await(shop, status -> status.path("health").asText().equals("HEALTHY"));
        shop.run("wait").expect(0);
    }

    @Test
    void isRedWhileSearchIsWrongAndOnlyThen() {
        try (Shop shop = new Shop("truthful", 300);
                Proxy search = Proxy.to(shop.stack.search().port());
                Proxy database = Proxy.to(shop.stack.database().port())) {
            // The estimate stays at 300 rows, and the filter leaves half of the 30 that remain.
            shop.sql("ALTER TABLE item STATS_AUTO_RECALC = 0; ANALYZE TABLE item; DELETE FROM item WHERE id > 30");
            shop.source.put("database.port", Integer.toString(database.port()));
            shop.sink.putAll(Map.of(
                    "connection.url",
                    "http://127.0.0.1:" + search.port(),
                    "retry.backoff.max.ms",
                    "500",
                    "index",
                    "truthful",
                    "id",
                    "${table}:${key}",
                    "keep.deleted",
                    "true",
                    "transforms",
                    "even",
                    "transforms.even.type",
                    "dev.millrace.transforms.FilterRows",
                    "transforms.even.condition",
                    "row.id % 2 == 0"));
            shop.sql(
                    "CREATE TABLE maker (code CHAR(2) PRIMARY KEY, id INT); INSERT INTO maker VALUES ('aa', 2); CREATE TABLE unused (id INT PRIMARY KEY)");
            shop.start();
            shop.run("wait").expect(0);
            shop.run("status", "--strict").expect(0);

            search.refuse();
            database.refuse();
            assertThat(shop.run("status", "--bootstrap-server=nowhere")
                            .expect(2)
                            .err())
                    .contains("Cannot ask Kafka");
            assertThat(shop.run("status").expect(1).out())
                    .contains("It cannot use MySQL", "It cannot use the search cluster");
            search.heal();
            database.heal();

            shop.stack.search().request("PUT", "/truthful/_settings", "{\"index.blocks.write\": true}");
            shop.sql("UPDATE item SET stock = 1 WHERE id = 10");
            await(shop, status -> status.at(SINK + "problems").toString().contains("block"));
            shop.stack.search().request("PUT", "/truthful/_settings", "{\"index.blocks.write\": false}");
            await(shop, status -> status.path("health").asText().equals("HEALTHY"));

            shop.sql("SET sql_log_bin = 0; UPDATE item SET stock = 5; INSERT INTO maker VALUES ('zz', 4)");
            assertThat(shop.run("status").expect(1).out())
                    .contains("differs in stock", "{\"code\":\"zz\"} is missing from truthful", "millrace repair");

            shop.stack.search().request("POST", "/truthful/_close");
            assertThat(shop.run("status").expect(1).out()).contains("closed");
            shop.stack.search().request("DELETE", "/truthful");
            assertThat(shop.run("status").expect(1).out())
                    .contains("The index truthful does not exist, although truthful.item");
            assertThat(shop.run("wait").expect(1).out()).contains("The index truthful does not exist");

            // One write brings the index back, with one of its documents.
            shop.sql("UPDATE item SET stock = 6 WHERE id = 2");
            shop.run("wait").expect(0);
            assertThat(shop.run("status").expect(1).out()).contains("{\"id\":4} is missing from truthful");
        }
    }

    private static void watchShowsItAgain(Shop shop) throws InterruptedException {
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        Thread watcher = new Thread(() -> Millrace.execute(
                out, out, "status", "--watch", "--json", "--no-sample", "--connect", shop.url(), shop.sinkName()));
        watcher.start();
        PATIENTLY.until("it has come twice", () -> printed.toString().lines().count() >= 2);
        watcher.interrupt();
        watcher.join();
        assertThat(printed.toString().lines().limit(2))
                .allMatch(line -> Json.parse(line).path("health").asText().equals("UNKNOWN"));
    }

    private static JsonNode await(Shop shop, Predicate<JsonNode> wanted) {
        JsonNode[] latest = new JsonNode[1];
        PATIENTLY.untilNoProblem(() -> {
            latest[0] = shop.run("status", "--json").json();
            return wanted.test(latest[0]) ? Optional.empty() : Optional.of(latest[0].toString());
        });
        return latest[0];
    }
}
