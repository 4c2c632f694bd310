package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class RebuildIT {
    private static final int ROWS = 2000;
    private static final String SETTINGS =
            "{\"analysis\": {\"analyzer\": {\"titles\": {\"tokenizer\": \"standard\", \"filter\": [%s]}}}}";

    @Test
    void changesAnAnalyserUnderWritesAndSearchesWithAKillAtEachStep() throws Exception {
        Stack shared = SharedStack.withoutStrayPasses();
        Map<String, String> brief = Map.of(
                "session.timeout.ms",
                "6000",
                "heartbeat.interval.ms",
                "1000",
                "consumer.session.timeout.ms",
                "6000",
                "consumer.heartbeat.interval.ms",
                "1000");
        try (Worker worker =
                        Worker.start(shared.broker(), Project.plugins(), Jvm.LIGHT.with("-XX:+UseSerialGC"), brief);
                TripwireRelay relay = new TripwireRelay(shared.search());
                Pipeline pipeline = new Pipeline(shared.with(worker), "rebuilt")) {
            String name = pipeline.index("t");
            pipeline.sink()
                    .settings()
                    .putAll(Map.of(
                            "connection.url", relay.url(),
                            "index.settings", SETTINGS.formatted(""),
                            "mapping.overrides", "{\"title\": {\"type\": \"text\", \"analyzer\": \"titles\"}}"));
            // The SLEEP waits for nothing. It sets the rate of writes.
            pipeline.sql("""
                    CREATE TABLE t (id INT PRIMARY KEY, title VARCHAR(20), stock INT);
                    CREATE TABLE finish (id INT PRIMARY KEY);
                    DELIMITER //
                    CREATE PROCEDURE fill() BEGIN
                      DECLARE n INT DEFAULT 1;
                      START TRANSACTION;
                      WHILE n <= %1$d DO INSERT INTO t VALUES (n, 'Red kettle', 0); SET n = n + 1; END WHILE;
                      COMMIT;
                    END//
                    CREATE PROCEDURE churn() BEGIN
                      DECLARE n INT DEFAULT 0;
                      WHILE NOT EXISTS (SELECT * FROM finish) DO
                        UPDATE t SET stock = n WHERE id = 1 + n * 37 %% %1$d;
                        INSERT INTO t VALUES (%1$d + 1 + n, 'Blue pan', n);
                        DELETE FROM t WHERE id = %1$d + 1 + n - 20 AND id > %1$d AND n %% 3 > 0;
                        SET n = n + 1;
                        DO SLEEP(0.05);
                      END WHILE;
                    END//
                    CALL fill()//
                    """.formatted(ROWS));
            pipeline.start();
            pipeline.mirror("t");
            assertThat(shared.search().count(name, "{\"match\": {\"title\": \"red\"}}"))
                    .isZero();

            AtomicBoolean searching = new AtomicBoolean(true);
            CompletableFuture<List<String>> faults = CompletableFuture.supplyAsync(
                    () -> search(shared.search(), name, searching), work -> new Thread(work, "searches").start());
            pipeline.meanwhile("CALL churn()");
            try {
                CompletableFuture<Boolean> killed = relay.after("^PUT /" + name + "-gen-2 ", worker::kill);
                pipeline.sink().set("index.settings", SETTINGS.formatted("\"lowercase\""));
                worker.request(
                        "PUT",
                        "/connectors/" + pipeline.sink().connector().name() + "/config",
                        Json.write(pipeline.sink().settings()));
                await(killed, "the successor is created");
                worker.restart();
                pipeline.expectSinkProblem("waits for a pass", "reread.tables");

                // Only the pass sends a row that has never changed, so the backlog of changes cannot cause this kill.
                killed = relay.after("^POST /_bulk.*\"id\":1\\d{3},\"title\":\"Red kettle\",\"stock\":0", worker::kill);
                worker.request(
                        "PATCH",
                        "/connectors/" + pipeline.source().connector().name() + "/config",
                        Json.write(Map.of("reread.tables", ".*\\.t")));
                await(killed, "the pass is written");
                for (String step :
                        List.of("^PUT /" + name + "-gen-1/_block/write", "^POST /_aliases .*" + name + "-gen-2")) {
                    killed = relay.after(step, worker::kill);
                    worker.restart();
                    await(killed, step);
                }
                worker.restart();
                Pipeline.PATIENT.until(
                        "the new index is shown",
                        () -> shared.search()
                                .request("GET", "/" + name + "-gen-*")
                                .has(name + "-gen-2"));
            } finally {
                pipeline.sql("INSERT INTO finish VALUES (1)");
                searching.set(false);
            }
            assertThat(faults.get()).isEmpty();
            pipeline.mirror("t");
            assertThat(shared.search().count(name, "{\"match\": {\"title\": \"red\"}}"))
                    .isEqualTo(ROWS);
        }
    }

    private static void await(CompletableFuture<Boolean> killed, String step) {
        Pipeline.PATIENT.until("the worker is killed at: " + step, killed::isDone);
    }

    /** Either analyser finds each of the first rows once. Returns the answers that say otherwise. */
    private static List<String> search(Search search, String name, AtomicBoolean searching) {
        List<String> faults = new ArrayList<>();
        while (searching.get()) {
            JsonNode reply = search.request(
                    "POST", "/" + name + "/_search", "{\"size\": 1, \"query\": {\"match\": {\"title\": \"Red\"}}}");
            if (reply.at("/_shards/failed").asInt() > 0
                    || reply.at("/hits/total/value").asInt() != ROWS) {
                faults.add(reply.toString());
            }
            // This waits for nothing. It sets the rate of searches.
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return faults;
    }
}
