package dev.millrace.cli.status;

import static dev.millrace.cli.Shop.PATIENTLY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Millrace;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
            shop.source.putAll(Map.of("snapshot.max.rows.per.second", "2", "incremental.snapshot.chunk.size", "2"));
            shop.start();
            Connector source = shop.stack.worker().connector(shop.sourceName());
            Connector sink = shop.stack.worker().connector(shop.sinkName());

            JsonNode loading =
                    await(shop, status -> status.at(SOURCE + "load/rowsDone").asInt() > 0);
            assertThat(loading.at(SOURCE + "load/rowsDone").asInt()).isLessThan(1000);
            assertThat(loading.at(SOURCE + "load/rowsExpected").asInt()).isBetween(500, 2000);
            assertThat(loading.at(SOURCE + "load/tablesPending").asInt()).isOne();

            shop.source.keySet().removeIf(setting -> setting.contains("snapshot"));
            source.start(shop.source);
            await(shop, status -> isZero(status, SOURCE + "load/tablesPending") && isZero(status, SINK + "lag/amount"));
            assertThat(status(shop).expect(0).out())
                    .containsPattern("watched-source +RUNNING +1/1 +[\\d,]+ bytes +done");

            source.stop();
            shop.sql("UPDATE item SET title = REPEAT('x', 40); UPDATE item SET stock = 1000 WHERE id = 7");
            assertThat(status(shop, "--json")
                            .expect(1)
                            .json()
                            .at(SOURCE + "lag/amount")
                            .asInt())
                    .isGreaterThan(40_000);

            source.resume();
            JsonNode waiting =
                    await(shop, status -> !status.at(SINK + "troubledTables").isEmpty());
            assertThat(waiting.at(SINK + "troubledTables/0").asText()).contains("stock", "Correct the row");
            assertThat(waiting.at(SINK + "lag/amount").asInt()).isPositive();
            status(shop).expect(1);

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
                    "errors.deadletterqueue.topic.replication.factor", "1"));
            Cli.run("apply", "--connect", shop.url(), shop.save(folder)).expect(0);
            await(shop, status -> status.at(SINK + "deadLetters").asInt() > 0 && isZero(status, SINK + "lag/amount"));
            status(shop).expect(1);
            sink.requireHealthy();
            watchShowsItAgain(shop);
        }
    }

    private static void watchShowsItAgain(Shop shop) throws InterruptedException {
        StringWriter printed = new StringWriter();
        PrintWriter out = new PrintWriter(printed);
        Thread watcher = new Thread(() ->
                Millrace.execute(out, out, "status", "--watch", "--json", "--connect", shop.url(), shop.sinkName()));
        watcher.start();
        PATIENTLY.until("it has come twice", () -> printed.toString().lines().count() >= 2);
        watcher.interrupt();
        watcher.join();
        assertThat(printed.toString().lines().limit(2))
                .allMatch(line -> Json.parse(line).at(SINK + "notes/0").asText().contains("--bootstrap-server"));
    }

    private static boolean isZero(JsonNode status, String path) {
        return status.at(path).asInt(-1) == 0;
    }

    private static JsonNode await(Shop shop, Predicate<JsonNode> wanted) {
        JsonNode[] latest = new JsonNode[1];
        PATIENTLY.untilNoProblem(() -> {
            latest[0] = status(shop, "--json").json();
            return wanted.test(latest[0]) ? Optional.empty() : Optional.of(latest[0].toString());
        });
        return latest[0];
    }

    private static Cli status(Shop shop, String... more) {
        String kafka = "--bootstrap-server=" + shop.stack.broker().address();
        return Cli.run(
                Stream.concat(Stream.of("status", "--connect", shop.url(), kafka, shop.sinkName()), Stream.of(more))
                        .toArray());
    }
}
