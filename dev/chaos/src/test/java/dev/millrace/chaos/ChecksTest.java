package dev.millrace.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.chaos.StepsBack.Step;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ChecksTest {
    @Test
    void tellsMissingStaleAndStrayDocumentsApart() {
        Documents table = documents("{'1': {'a': 1, 'b': null}, '2': {'a': 2}, '3': {'a': 3}, '4': {'a': null}}");
        Documents index = documents("{'1': {'a': 1}, '3': {'a': '3'}, '4': {'a': 4}, '5': {'a': 5}}");
        assertThat(Audit.compare("i", table, index))
                .map(difference -> difference.id() + " " + difference.kind())
                .containsExactly("2 missing", "3 stale", "4 stale", "5 stray");
    }

    @Test
    void theWatchBelievesOnlyACountOfAllShards() {
        assertThat(MissingDocumentWatch.wholeCount(json("{'count': 0, '_shards': {'total': 2, 'successful': 2}}")))
                .hasValue(0);
        assertThat(MissingDocumentWatch.wholeCount(json("{'count': 7, '_shards': {'total': 2, 'successful': 1}}")))
                .isEmpty();
        assertThat(MissingDocumentWatch.wholeCount(json("{'error': {}}"))).isEmpty();
    }

    @Test
    void aCounterMayGoBackOnlyFromWhatALoadSentOrAFailoverLost() {
        List<JsonNode> changes = new ArrayList<>();
        IntStream.rangeClosed(1, Ledger.COUNTER_ROWS).forEach(row -> changes.add(change("r", row, 0)));
        changes.addAll(List.of(change("u", 1, 5), change("u", 1, 7), change("u", 1, 5), change("u", 1, 7)));
        changes.addAll(List.of(change("r", 2, 9), change("u", 2, 8), change("u", 2, 9)));
        changes.addAll(List.of(change("u", 3, 10), change("u", 3, 11), change("r", 3, 10)));
        Counters counters = new Counters("s");
        counters.lost(10, 12);

        Step inIndex = new Step("index", "4", 13, 6);
        assertThat(counters.unexcused(List.of(inIndex, new Step("index", "2", 9, 8)), changes))
                .containsExactly(inIndex, new Step("topic", "1", 7, 5));
        assertThatThrownBy(() -> counters.unexcused(List.of(), List.of())).hasMessageContaining("should show");
    }

    @Test
    void theOperatorActsOnlyOnReportsThatAskForAReread() {
        List<String> commits = List.of(
                "A sweep of s.s.entries is held, so documents of deleted rows may remain.",
                "Two sources, or two runs of one that are out of order, have written s..doc_orders, so its documents",
                "Index s.s.parcels has a new definition, and waits for a pass of s.s.parcels. If none is running",
                "Index s.s.a has a new definition, and waits for a pass of s.s.a. If none is running",
                "Index s.s.b is being replaced by s.s.b-gen-1.");
        assertThat(Operator.namedIn(commits)).containsExactly("entries", "doc_orders", "parcels");
    }

    @Test
    void excusesOnlyTheFailuresOfConnectsOwnTransactions() {
        String fenced = "org.apache.kafka.common.errors.ProducerFencedException: There is a newer producer";
        String timeout = "org.apache.kafka.common.errors.TimeoutException: Timeout of 60000ms expired";
        assertThat(Supervisor.isConnectsOwn(fenced)).isTrue();
        assertThat(Supervisor.isConnectsOwn(timeout + "\n\tat dev.millrace.sink.Partitions.open"))
                .isFalse();
        assertThat(Supervisor.isConnectsOwn("org.apache.kafka.common.errors.RecordTooLargeException"))
                .isFalse();
    }

    @Test
    void findsTheFailedTasksThatAWorkerStillHolds() {
        String log = """
                2027-01-02 ERROR WorkerSinkTask{id=sink-0} Task threw an uncaught and unrecoverable exception.
                2027-01-02 INFO Kafka Connect worker initializing ...
                2027-01-02 ERROR WorkerSinkTask{id=sink-1} Task threw an uncaught and unrecoverable exception.
                2027-01-02 ERROR WorkerSinkTask{id=sink-2} Task threw an uncaught and unrecoverable exception.
                ProducerFencedException
                \tat Somewhere
                2027-01-02 INFO Stopping task sink-1
                2027-01-02 INFO Stopping task other-2
                """;
        assertThat(DeadTasks.in(log, "sink")).isEqualTo(Map.of(2, "ProducerFencedException\n\tat Somewhere"));
    }

    @Test
    void hasNoClassOfTheProductAtHand() {
        assertThat(getClass().getResource("/dev/millrace/core/MillraceConverter.class"))
                .isNull();
    }

    private static JsonNode change(String op, int row, int count) {
        return Json.parse(Json.write(Map.of("op", op, "after", Map.of("id", row, "n", count))));
    }

    private static Documents documents(String json) {
        Map<String, JsonNode> byId = new TreeMap<>();
        json(json).forEachEntry(byId::put);
        return new Documents(byId);
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    @Test
    void findsThePartitionsInWhichTheBrokerEndedNoTransaction() {
        String line = "INFO [Transaction Marker Channel Manager 1]: Couldn't find leader endpoint for partitions "
                + "Set(chaos-offset-0, a.b-12) while trying to send transaction markers for chaos-source-0\n";

        assertThat(HangingTransactions.skippedIn("INFO Kafka Server started\n" + line + line))
                .containsExactly(new TopicPartition("chaos-offset", 0), new TopicPartition("a.b", 12));
    }
}
