package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The polling source, and the Elasticsearch source in both modes on two products. They share a worker, and so its kills. */
class PullSourcesIT {
    private static final long SEED = Long.getLong("millrace.seed", 8);
    private static final Wait WAIT = Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 180)));
    private static final int IDS = 300;
    private static final int WRITERS = 2;

    @Test
    void writersDeletesAndWorkerKillsLeaveEachIndexEqualToItsOrigin() {
        FutureTask<Search> starting = inBackground(() -> Search.start(Search.Kind.OPENSEARCH));
        Stack shared = SharedStack.get();
        try (Worker worker = Worker.start(shared.broker());
                Search other = attempt("start OpenSearch", starting::get)) {
            List<Copy> copies = List.of(
                    ofTable(shared),
                    ofIndex(shared.search(), "pulled_a", ""),
                    ofIndex(shared.search(), "pulled_b", "at"),
                    ofIndex(other, "pulled_c", ""),
                    ofIndex(other, "pulled_d", "at"));
            Connector[] connectors =
                    copies.stream().flatMap(copy -> copy.start(worker)).toArray(Connector[]::new);
            try {
                Wait wait = WAIT.watching(connectors);
                whileWriting(copies, () -> {
                    for (int kill = 0; kill < 2; kill++) {
                        awaitProgress(copies, wait);
                        worker.kill();
                        worker.restart();
                    }
                });
                copies.forEach(copy -> wait.untilNoProblem(() -> copy.origin
                        .get()
                        .differenceFrom(Documents.inIndex(copy.search, copy.topic))
                        .map(text -> copy.name + ": " + text)));
            } finally {
                SharedStack.saveLog(worker, "pull-sources");
            }
            copies.forEach(
                    copy -> assertThat(copy.origin.get().byId()).as(copy.name).hasSizeBetween(IDS / 10, IDS - 1));
            copies.stream()
                    .skip(1)
                    .forEach(copy -> assertThat(routings(copy.search, copy.topic))
                            .contains("1 r1", "2 ")
                            .isEqualTo(routings(copy.search, copy.name)));
        }
    }

    private static void whileWriting(List<Copy> copies, Runnable work) {
        AtomicBoolean done = new AtomicBoolean();
        List<FutureTask<?>> writers = new ArrayList<>();
        for (int writer = 0; writer < WRITERS; writer++) {
            Random random = new Random(SEED * WRITERS + writer);
            writers.add(inBackground(() -> attempt("write", () -> {
                while (!done.get()) {
                    copies.forEach(copy -> copy.change.accept(random));
                    // This waits for nothing. It spreads the writes at random over the polls.
                    Thread.sleep(random.nextInt(400));
                }
                return true;
            })));
        }
        try {
            work.run();
        } finally {
            done.set(true);
            writers.forEach(writer -> attempt("write", writer::get));
        }
    }

    /** Until every index has taken a record that was made after now. */
    private static void awaitProgress(List<Copy> copies, Wait wait) {
        String written = "{\"range\": {\"made\": {\"gt\": " + System.currentTimeMillis() + "}}}";
        copies.forEach(copy -> wait.until(copy.name + " moves", () -> copy.search.count(copy.topic, written) > 0));
    }

    private static Copy ofTable(Stack stack) {
        Database database = stack.database();
        database.run("""
                CREATE DATABASE pulled;
                CREATE TABLE pulled.t (id INT PRIMARY KEY, a INT, made BIGINT,
                  updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY (updated_at))""");
        Map<String, String> source = Project.examplePollingSource(database, "pulled_t", "pulled\\.t");
        source.put("column.exclude.list", ".*updated_at");
        return new Copy(
                "pulled_t",
                "pulled_t.pulled.t",
                source,
                stack.search(),
                () -> Documents.selected(
                        database, "SELECT id, JSON_OBJECT('id', id, 'a', a, 'made', made) FROM pulled.t"),
                random -> {
                    StringBuilder script = new StringBuilder();
                    for (int i = 0; i < 20; i++) {
                        String write =
                                "INSERT INTO pulled.t (id, a, made) VALUES (%d, %2$d, %3$d) ON DUPLICATE KEY UPDATE a = %2$d, made = %3$d;"
                                        .formatted(random.nextInt(IDS), random.nextInt(), System.currentTimeMillis());
                        script.append(
                                i % 4 == 0 ? "DELETE FROM pulled.t WHERE id = " + random.nextInt(IDS) + ";" : write);
                    }
                    database.run(script.toString());
                });
    }

    /** Odd ids have a routing of their own, and ids 1 and 2 are never deleted. */
    private static Copy ofIndex(Search search, String name, String trackingField) {
        String topic = name + "." + name;
        for (String index : List.of(name, topic)) {
            search.request(
                    "PUT",
                    "/" + index,
                    "{\"settings\": {\"number_of_shards\": 3}, \"mappings\": {\"properties\": {\"at\": {\"type\": \"date\"}}}}");
        }
        search.request("POST", "/" + name + "/_bulk", action("index", 1) + "{}\n" + action("index", 2) + "{}\n");
        Map<String, String> source = Project.exampleSearchSource(search, name, name);
        source.put("tracking.field", trackingField);
        return new Copy(name, topic, source, search, () -> Documents.inIndex(search, name), random -> {
            StringBuilder bulk = new StringBuilder();
            for (int i = 0; i < 20; i++) {
                int id = 3 + random.nextInt(IDS - 3);
                String document = "{\"at\": \"%s\", \"made\": %d, \"deep\": {\"list\": [{\"n\": %d.5}, null]}}\n"
                        .formatted(
                                Instant.now().minusSeconds(random.nextInt(5)),
                                System.currentTimeMillis(),
                                random.nextInt());
                bulk.append(i % 4 == 0 ? action("delete", id) : action("index", id) + document);
            }
            JsonNode reply = search.request("POST", "/" + name + "/_bulk", bulk.toString());
            assertThat(reply.path("errors").asBoolean(true)).as("%s", reply).isFalse();
        });
    }

    private static String action(String verb, int id) {
        return "{\"%s\": {\"_id\": \"%d\"%s}}\n"
                .formatted(verb, id, id % 2 == 0 ? "" : ", \"routing\": \"r" + id % 7 + "\"");
    }

    private static List<String> routings(Search search, String index) {
        return search.request("GET", "/" + index + "/_search?size=" + IDS)
                .at("/hits/hits")
                .valueStream()
                .map(hit ->
                        hit.path("_id").asText() + " " + hit.path("_routing").asText())
                .sorted()
                .toList();
    }

    private static <T> FutureTask<T> inBackground(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        new Thread(task, "pull-sources").start();
        return task;
    }

    /** An origin, its source's settings, and the node where its topic's index is. */
    private record Copy(
            String name,
            String topic,
            Map<String, String> source,
            Search search,
            Supplier<Documents> origin,
            Consumer<Random> change) {
        Stream<Connector> start(Worker worker) {
            source.putAll(Map.of(
                    "pass.interval.ms", "4000", "page.max.rows", "60", "topic.creation.default.partitions", "3"));
            Map<String, String> sink = Project.exampleSink(search, name + "\\..*");
            worker.connector(name + "-source").start(source);
            worker.connector(name + "-sink").start(sink);
            return Stream.of(worker.connector(name + "-source"), worker.connector(name + "-sink"));
        }
    }
}
