package dev.millrace.elasticsearch.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.poll.engine.PollingMetricsMXBean;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.SourceRun;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An index of its own with three shards, and the source on it. It makes no passes unless asked to. */
final class Library implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String index = "books" + COUNT.incrementAndGet() + ".v";
    final SourceRun source;
    private final Search search;

    /** {@code trackingField} is empty, or the date {@code at}, or the number {@code n}. */
    Library(Search search, String trackingField) {
        this.search = search;
        create(index);
        source = new SourceRun(ElasticsearchSourceConnector::new, Project.exampleSearchSource(search, "p", index + "*"))
                .set(
                        "name",
                        index,
                        "tracking.field",
                        trackingField,
                        "poll.interval.ms",
                        "20",
                        "heartbeat.interval.ms",
                        "1")
                .set("pass.interval.ms", "0", "lookback.min.rows", "0");
    }

    void create(String name) {
        send("PUT", "/" + name, """
                {"settings": {"number_of_shards": 3, "number_of_replicas": 0, "refresh_interval": "100ms"},
                 "mappings": {"dynamic": false, "properties": {"at": {"type": "date"}, "fine": {"type": "date_nanos"},
                    "n": {"type": "long"}, "tag": {"type": "keyword"}}}}""");
    }

    JsonNode send(String method, String path, String body) {
        JsonNode reply = search.request(method, path, body);
        assertThat(reply.has("error") || reply.path("errors").asBoolean())
                .as("%s", reply)
                .isFalse();
        return reply;
    }

    void put(String id, String document) {
        send("PUT", "/" + index + "/_doc/" + id, document);
    }

    void fill(int from, int to, IntFunction<String> document) {
        send(
                "POST",
                "/" + index + "/_bulk?refresh",
                IntStream.rangeClosed(from, to)
                        .mapToObj(id -> "{\"index\": {\"_id\": \"" + id + "\"}}\n" + document.apply(id) + "\n")
                        .collect(Collectors.joining()));
    }

    void mirror() {
        mirror(index);
    }

    void mirror(String name) {
        source.expect(name, Documents.inIndex(search, name));
    }

    PollingMetricsMXBean metrics() {
        return source.metrics("elasticsearch-source", 0, PollingMetricsMXBean.class);
    }

    /** Waits for the load and for three more polls, and returns the ids that were sent since the last call. */
    List<String> rest() {
        long polls = metrics().getPolls().getOrDefault(index, 0L);
        source.pollUntil(
                "three polls have ended",
                () -> metrics().getPolls().getOrDefault(index, 0L) >= polls + 3
                        && metrics().getPassRowsRead().isEmpty());
        source.poll();
        List<String> sent =
                source.sent().stream().map(row -> row.split(" ", 2)[1]).toList();
        source.sent().clear();
        return sent;
    }

    @Override
    public void close() {
        source.close();
        search.request("DELETE", "/" + index);
    }
}
