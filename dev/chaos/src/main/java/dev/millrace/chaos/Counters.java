package dev.millrace.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.chaos.StepsBack.Step;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Watches counters that only rise in MySQL: five times a second in the index, and record by record in the topic. */
final class Counters implements AutoCloseable {
    /** Tickets that a primary committed and its successor never got, or those of an excused round. */
    private record Loss(int above, int upTo) {}

    private static final String ALL_ROWS = Json.write(
            Map.of("ids", IntStream.rangeClosed(1, Ledger.COUNTER_ROWS).boxed().toList()));

    private final String schema;
    private final String topic;
    private final StepsBack inIndex = new StepsBack("index");
    private final List<Loss> losses = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private volatile boolean isRoundExcused;
    private int lastRoundsTicket;

    Counters(String schema) {
        this.schema = schema;
        this.topic = schema + "." + schema + "." + Ledger.COUNTERS;
    }

    Meanwhile<?> watch(Search search) {
        sample(search);
        inIndex.requireRows(Ledger.COUNTER_ROWS);
        return Meanwhile.run(() -> {
            while (!closed) {
                Time.pass(Duration.ofMillis(Time.refusal(() -> sample(search)).isEmpty() ? 200 : 1000));
            }
        });
    }

    void failedOver(Database promoted, int lastTicket) {
        String highest = promoted.value("SELECT MAX(n) FROM " + schema + "." + Ledger.COUNTERS);
        lost(Integer.parseInt(highest), lastTicket);
    }

    /** Exactly-once mode promises no order between two connectors, or across a reset of the offsets or an abort by hand. */
    void excuseRound() {
        isRoundExcused = true;
    }

    void endRound(int lastTicket) {
        if (isRoundExcused) {
            lost(lastRoundsTicket, lastTicket);
        }
        isRoundExcused = false;
        lastRoundsTicket = lastTicket;
    }

    void lost(int above, int upTo) {
        losses.add(new Loss(above, upTo));
    }

    /**
     * All steps back so far, but for two kinds: from a value that a failover lost, since MySQL itself went back, and from
     * one that a load sent, since a load runs ahead of the stream.
     */
    List<Step> stepsBack(Topics topics) {
        List<Step> seenInIndex = inIndex.steps();
        List<JsonNode> changes = new ArrayList<>();
        topics.read(topic, record -> {
            if (record.value() != null && record.value().length > 0) {
                changes.add(Json.parse(new String(record.value(), UTF_8)));
            }
        });
        return unexcused(seenInIndex, changes);
    }

    List<Step> unexcused(List<Step> seenInIndex, List<JsonNode> changes) {
        StepsBack inTopic = new StepsBack("topic");
        Set<Integer> sentByLoads = new HashSet<>();
        for (JsonNode change : changes) {
            JsonNode row = change.path("after");
            if (row.isObject()) {
                inTopic.see(row.path("id").asText(), row.required("n").asInt());
                if (change.path("op").asText().equals("r")) {
                    sentByLoads.add(row.path("n").asInt());
                }
            }
        }
        inTopic.requireRows(Ledger.COUNTER_ROWS);
        return Stream.concat(seenInIndex.stream(), inTopic.steps().stream())
                .filter(step -> !sentByLoads.contains(step.from()) && !wasLost(step.from()))
                .toList();
    }

    private boolean wasLost(int ticket) {
        return losses.stream().anyMatch(loss -> loss.above < ticket && ticket <= loss.upTo);
    }

    /** A document that has gone counts as lower than any. */
    private void sample(Search search) {
        for (JsonNode document :
                search.request("POST", "/" + topic + "/_mget", ALL_ROWS).path("docs")) {
            if (document.has("found")) {
                inIndex.see(
                        document.path("_id").asText(), document.at("/_source/n").asInt(-1));
            }
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
