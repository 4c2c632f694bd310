package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsIT {
    private static final String URL = "connection.url";
    private static final String TOLERANCE = "errors.tolerance";
    private static final String TAKES_NUMBERS = "{'mappings': {'properties': {'a': {'type': 'integer'}}}}";

    private final Search search = Nodes.selected();

    @Test
    void waitsOutAnOutage() {
        try (Proxy proxy = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(proxy), TOLERANCE, "all")) {
            survives(sink, "outage", proxy::refuse, proxy::heal);
        }
    }

    @Test
    void sendsNothingThatARebalanceTookAwayWhileItsIndexWasLookedUp() {
        Table table = new Table("revoked", "a", ValueKind.INT32);
        try (Proxy proxy = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(proxy))) {
            proxy.stall();
            sink.put(table.read("{'id': 1, 'a': 0}")).commit();
            sink.until("the index is looked up", () -> proxy.hasHeld("revoked"));
            sink.rejoin();
            sink.put(); // Kafka confirms the task as the owner again.
            proxy.heal();
            sink.until("the job has ended", () -> sink.metric("Retried") + sink.metric("Written") > 0);
            assertThat(sink.metric("Bulks")).isZero();
        }
    }

    @Test
    void waitsOutTimeouts() {
        try (Proxy proxy = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(proxy), TOLERANCE, "all", "read.timeout.ms", "1500")) {
            survives(sink, "timeout", proxy::stall, proxy::heal);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 408, 429, 500, 502, 503, 504})
    void repeatsABulkThatIsRefusedWhole(int status) throws IOException {
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url(), TOLERANCE, "all")) {
            survives(sink, "whole" + status, () -> gateway.status = status, () -> gateway.status = 0);
        }
    }

    @Test
    void repeatsAnItemThatIsRefused() throws IOException {
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url(), TOLERANCE, "all")) {
            survives(
                    sink,
                    "item",
                    () -> gateway.overloaded = action -> action.contains("\"_id\":\"1\""),
                    () -> gateway.overloaded = action -> false);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"write", "read_only", "read_only_allow_delete"})
    void waitsForABlockedIndex(String block) {
        try (Driver sink = new Driver(search, TOLERANCE, "all")) {
            String settings = "/main.shop." + block + "/_settings";
            survives(
                    sink,
                    block,
                    () -> sink.http("PUT", settings, "{'index.blocks." + block + "': true}"),
                    () -> sink.http("PUT", settings, "{'index.blocks." + block + "': false}"));
        }
    }

    @Test
    void waitsForAClosedIndex() {
        try (Driver sink = new Driver(search, TOLERANCE, "all")) {
            survives(
                    sink,
                    "closed",
                    () -> sink.http("POST", "/main.shop.closed/_close", ""),
                    () -> sink.http("POST", "/main.shop.closed/_open", ""));
        }
    }

    @Test
    void aSweepWaitsForAClosedIndexToo() {
        Table table = new Table("closed_sweep");
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}")).settle();
            sink.http("POST", "/" + table.topic() + "/_close", "");
            sink.put(table.marker(Table.nextSeq(), 1)).awaitRetries(2);
            sink.http("POST", "/" + table.topic() + "/_open", "");
            sink.expect(table.topic(), "{}");
        }
    }

    @Test
    void repeatsABulkWhoseReplyWasCut() {
        Table table = new Table("cut", "a", ValueKind.INT32);
        try (Proxy proxy = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(proxy))) {
            sink.put(table.read("{'id': 1, 'a': 0}")).settle();
            proxy.cutAfter(20);
            sink.put(table.read("{'id': 1, 'a': 1}")).expect(table.topic(), "{'1': {'id': 1, 'a': 1}}");
            assertThat(sink.metric("Retried")).isPositive();
            assertThat(sink.metric("Stale")).isPositive();
        }
    }

    @Test
    void passesOverAnAddressThatFails() {
        Table table = new Table("failover");
        try (Proxy first = Proxy.to(search.port());
                Proxy second = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(first) + " , " + url(second) + "/")) {
            first.refuse();
            sink.put(table.read("{'id': 1}")).settle();
            first.heal();
            second.refuse();
            sink.put(table.read("{'id': 2}")).expect(table.topic(), "{'1': {'id': 1}, '2': {'id': 2}}");
        }
    }

    @Test
    void sendsEachBulkToOneNodeOnly() throws IOException {
        Table table = new Table("once");
        try (Gateway failing = new Gateway(search);
                Gateway working = new Gateway(search);
                Driver sink = new Driver(search, URL, failing.url() + "," + working.url())) {
            failing.status = 503;
            for (int id = 0; id < 20 && failing.bulks.isEmpty(); id++) {
                sink.put(table.read("{'id': " + id + "}")).settle();
            }
            assertThat(failing.bulks).hasSize(1);
            // The metric counts the bulks for which the lease was checked.
            assertThat(sink.metric("Bulks")).isEqualTo(1 + working.bulks.size());
        }
    }

    @ParameterizedTest
    @CsvSource({"1m, 1m, 3000ms", "5s, 5s, 500ms", "0, 5s, 500ms"})
    void fitsABulkIntoTheTimeForWhichTheIndexRemembersDeletes(String given, String kept, String timeout)
            throws IOException {
        Table table = new Table("gc_" + given);
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url())) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'gc_deletes': '" + given + "'}}");
            sink.put(table.read("{'id': 1}")).expect(table.topic(), "{'1': {'id': 1}}");
            assertThat(gateway.bulks).last().asString().contains("timeout=" + timeout);
            assertThat(sink.http("GET", "/" + table.topic(), "").findValuesAsText("gc_deletes"))
                    .containsExactly(kept);
        }
    }

    @Test
    void splitsABulkThatIsTooLargeDownToTheDocumentAtFault() throws IOException {
        Table table = new Table("large", "a", ValueKind.STRING);
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url(), TOLERANCE, "all")) {
            gateway.maxBytes = 1000;
            sink.put(IntStream.range(0, 20)
                            .mapToObj(id ->
                                    table.read("{'id': " + id + ", 'a': '" + "x".repeat(id == 7 ? 999 : 9) + "'}"))
                            .toArray(SinkRecord[]::new))
                    .settle();
            sink.http("POST", "/" + table.topic() + "/_refresh", "");
            assertThat(search.count(table.topic(), Search.MATCH_ALL)).isEqualTo(19);
            assertThat(sink.context.deadLetters).singleElement().asString().contains("id 7 is too large");
        }
    }

    @Test
    void sendsARejectedDocumentToTheDeadLetterQueue() {
        Table table = new Table("dead", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, TOLERANCE, " ALL ")) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            sink.put(oneBadRow(table)).expect(table.topic(), "{'1': {'id': 1, 'a': '1'}, '3': {'id': 3, 'a': '3'}}");
            assertThat(sink.context.deadLetters).singleElement().satisfies(letter -> {
                assertThat(letter.record().kafkaOffset()).isEqualTo(1);
                assertThat(letter.reason())
                        .contains("field [a] of type [integer]")
                        .doesNotContain("private");
            });
            assertThat(sink.metric("DeadLettered")).isEqualTo(1);
        }
    }

    @Test
    void keepsARejectedDocumentUncommittedWhileItsNeighboursAreWritten() {
        Table table = new Table("rejected", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "batch.size", "1", "max.in.flight.requests", "1")) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            assertThat(sink.problem(oneBadRow(table)))
                    .contains("topic " + table.topic(), "offset 1", "id 2", "field [a]")
                    .doesNotContain("private");
            sink.until("the others are written", () -> sink.metric("Written") == 2);
            sink.expectNow(table.topic(), "{'1': {'id': 1, 'a': '1'}, '3': {'id': 3, 'a': '3'}}");
            sink.commit();
            assertThat(sink.committed.values()).noneMatch(offset -> offset.offset() > 1);
        }
    }

    @Test
    void failsAtARejectedDocumentIfToldTo() {
        Table table = new Table("failing", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "behavior.on.rejection", " Fail ")) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            assertThat(sink.failure(oneBadRow(table)))
                    .contains("offset 1", "id 2", "field [a]")
                    .doesNotContain("private");
            sink.commit();
            assertThat(sink.committed.values()).noneMatch(offset -> offset.offset() > 1);
        }
    }

    @Test
    void commitsItsOldOffsetForAPartitionThatHasLostRecords() {
        Table table = new Table("lost");
        TopicPartition partition = new TopicPartition(table.topic(), 0);
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}")).settle();
            OffsetAndMetadata before = sink.committed.remove(partition);
            sink.context.consumer.updateBeginningOffsets(Map.of(partition, 5L));
            sink.context.consumer.seek(partition, 5);
            sink.commit();
            assertThat(sink.committed).containsEntry(partition, before);
        }
    }

    @Test
    void aRebalanceDuringAnOutageLosesNothing() {
        try (Proxy proxy = Proxy.to(search.port());
                Driver sink = new Driver(search, URL, url(proxy))) {
            survives(sink, "rebalance", proxy::refuse, () -> {
                sink.rebalance();
                proxy.heal();
            });
        }
    }

    @Test
    void pausesTheConsumerWhileTheBufferIsFull() throws IOException {
        Table table = new Table("pressure");
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url(), "max.buffered.bytes", "1000")) {
            gateway.status = 503;
            sink.put(table.read("{'id': 1}"));
            assertThat(sink.context.paused).isEmpty();
            sink.put(table.read("{'id': 2}"), table.read("{'id': 3}"));
            assertThat(sink.context.paused).isEqualTo(sink.context.assignment());
            gateway.status = 0;
            sink.until("the consumer is resumed", sink.context.paused::isEmpty);
            sink.expect(table.topic(), "{'1': {'id': 1}, '2': {'id': 2}, '3': {'id': 3}}");
            assertThat(sink.metric("BufferedBytes")).isZero();
        }
    }

    @Test
    void aPauseDoesNotOutlastARebalance() throws IOException {
        Table table = new Table("rejoined");
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, URL, gateway.url(), "max.buffered.bytes", "1")) {
            gateway.status = 503;
            sink.put(table.read("{'id': 1}"));
            assertThat(sink.context.paused).isNotEmpty();

            sink.rejoin();

            assertThat(sink.context.paused).isEmpty();
        }
    }

    @Test
    void aDeletedIndexComesBackWithItsMapping() {
        Table table = new Table("deleted", "at", ValueKind.GEO_POINT, "a", ValueKind.KEYWORD);
        try (Driver sink = new Driver(search, TOLERANCE, "all")) {
            sink.put(table.read("{'id': 1}")).settle();
            Object mapping = sink.mapping(table.topic());
            sink.http("DELETE", "/" + table.topic(), "");
            String row = "{'id': 2, 'at': {'lat': 1.5, 'lon': 2.5}, 'a': 'x'}";
            sink.put(table.read(row)).expect(table.topic(), "{'2': " + row + "}");
            assertThat((Object) sink.mapping(table.topic())).isEqualTo(mapping);
            assertThat(sink.metric("IndicesLost")).isEqualTo(1);
        }
    }

    /** Changes one id several times during the fault, so that a lost order would show. */
    private static void survives(Driver sink, String name, Runnable fault, Runnable recovery) {
        Table table = new Table(name, "a", ValueKind.INT32);
        sink.put(table.read("{'id': 1, 'a': 0}"), table.read("{'id': 2, 'a': 0}"))
                .settle();
        fault.run();
        sink.put(table.read("{'id': 1, 'a': 1}"), table.delete(2)).awaitRetries(1);
        sink.put(table.delete(1), table.read("{'id': 3, 'a': 3}")).awaitRetries(1);
        sink.put(table.read("{'id': 1, 'a': 2}")).commit();
        assertThat(sink.committed.values()).singleElement().matches(offset -> offset.offset() == 2);
        recovery.run();
        sink.expect(table.topic(), "{'1': {'id': 1, 'a': 2}, '3': {'id': 3, 'a': 3}}");
        assertThat(sink.context.deadLetters).isEmpty();
    }

    private static SinkRecord[] oneBadRow(Table table) {
        return new SinkRecord[] {
            table.read("{'id': 1, 'a': '1'}"),
            table.read("{'id': 2, 'a': 'private'}"),
            table.read("{'id': 3, 'a': '3'}")
        };
    }

    private String url(Proxy proxy) {
        return "http://" + search.host() + ":" + proxy.port();
    }
}
