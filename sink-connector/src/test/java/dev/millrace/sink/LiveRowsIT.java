package dev.millrace.sink;

import static dev.millrace.core.SweepCause.Kind.INCOMPLETE_PASS;
import static dev.millrace.core.SweepCause.Kind.PASS;
import static dev.millrace.core.SweepCause.Kind.REQUESTED_PASS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No sweep takes the document of a row that exists, and no change is dropped in silence. */
class LiveRowsIT {
    private static final String TAKES_NUMBERS = "{'mappings': {'properties': {'a': {'type': 'integer'}}}}";

    private final Search search = Nodes.selected();

    @ParameterizedTest
    @ValueSource(strings = {"all", "none"})
    void aSweepSparesARejectedRowEvenAfterARebalanceAndStillTakesADeletedOne(String tolerance) {
        Table table = new Table("spared_" + tolerance, "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "errors.tolerance", tolerance)) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            sink.put(table.read("{'id': 1, 'a': '1'}"), table.read("{'id': 2, 'a': '2'}"))
                    .settle();
            long below = Table.nextSeq();
            sink.put(table.read("{'id': 1, 'a': 'x'}"));
            sink.until("it is rejected", () -> sink.commit() || sink.metric("RejectedRows") == 1);
            sink.rebalance();
            sink.put(table.marker(PASS, below, 0, 2, 3)).until("the sweep has run", () -> sink.metric("Swept") > 0);
            sink.expectNow(table.topic(), "{'1': {'id': 1, 'a': '1'}}");
        }
    }

    @Test
    void aSweepIsHeldWhenTooManyRowsWereRejectedToSpareEach() {
        Table table = new Table("all_rejected", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "errors.tolerance", "all")) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            sink.put(rows(table, 0, 200, "1")).settle();
            long below = Table.nextSeq();
            sink.put(rows(table, 0, 200, "x"))
                    .put(table.marker(PASS, below, 0, 200, 400))
                    .settle();
            assertThat(count(sink, table)).isEqualTo(200);
            assertThat(sink.problem()).contains("A sweep of " + table.topic() + " is held", "reread.tables");
        }
    }

    @Test
    void aRejectedRowKeepsItsCopyInTheIndexThatItWasToLeave() {
        Table table = new Table("moving", "a", ValueKind.STRING, "b", ValueKind.STRING);
        try (Driver sink = new Driver(search, "errors.tolerance", "all", "index", "moving-${row.b}")) {
            sink.http("PUT", "/moving-new", TAKES_NUMBERS);
            sink.put(table.read("{'id': 1, 'a': 'x', 'b': 'old'}")).settle();
            sink.put(table.read("{'id': 1, 'a': 'x', 'b': 'new'}"));
            sink.expect("moving-old", "{'1': {'id': 1, 'a': 'x', 'b': 'old'}}");
        }
    }

    @Test
    void aPassWhoseSourceDroppedRowsSweepsNothing() {
        Table table = new Table("incomplete");
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}"), table.marker(INCOMPLETE_PASS, Table.nextSeq(), 0, 1, 1));
            sink.expect(table.topic(), "{'1': {'id': 1}}");
        }
    }

    @Test
    void aSweepWaitsForARowThatNowComesThroughAnotherPartition() {
        Table table = new Table("grown");
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}"), table.read("{'id': 2}")).settle();
            long below = Table.nextSeq();
            SinkRecord moved = table.on(1).read("{'id': 1}");
            sink.put(table.on(0).marker(PASS, below, 0, 2, 2, 0, 1), table.read("{'id': 3}"));
            sink.until("the later row is written", () -> sink.metric("Written") == 3);
            assertThat(count(sink, table)).isEqualTo(3);
            assertThat(sink.commit()).isFalse();

            sink.put(moved).expect(table.topic(), "{'1': {'id': 1}, '3': {'id': 3}}");
            assertThat(sink.metric("Swept")).isEqualTo(1);
        }
    }

    @Test
    void afterALostPositionASweepOfMostDocumentsIsHeldUntilAPassIsRequested() {
        Table table = new Table("strange", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search)) {
            sink.put(rows(table, 0, 201, "")).settle();
            long lost = Table.nextSeq();
            sink.put(rows(table, 0, 100, ""))
                    .put(table.marker(PASS, lost, lost, 201, 301))
                    .settle();
            assertThat(count(sink, table)).isEqualTo(201);
            assertThat(sink.problem()).contains("is held");

            sink.rebalance();
            long again = Table.nextSeq();
            sink.put(rows(table, 0, 100, ""))
                    .put(table.marker(PASS, again, lost, 302, 402))
                    .settle();
            assertThat(count(sink, table)).isEqualTo(201);
            assertThat(sink.metric("HeldSweeps")).isEqualTo(1);

            long requested = Table.nextSeq();
            sink.put(rows(table, 0, 100, ""))
                    .put(table.marker(REQUESTED_PASS, requested, 0, 403, 503))
                    .settle();
            assertThat(count(sink, table)).isEqualTo(100);
            assertThat(sink.metric("HeldSweeps")).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"100, 0", "202, 101"})
    void afterALostPositionASweepOfAHundredDocumentsOrOfHalfGoesAhead(int before, int after) {
        Table table = new Table("lost_" + before, "a", ValueKind.STRING);
        try (Driver sink = new Driver(search)) {
            sink.put(rows(table, 0, before, "")).settle();
            long lost = Table.nextSeq();
            sink.put(rows(table, 0, after, ""))
                    .put(table.marker(PASS, lost, lost, before, before + after))
                    .settle();
            assertThat(count(sink, table)).isEqualTo(after);
        }
    }

    @Test
    void changesArriveWhateverAnotherProgramDoesToTheVersion() {
        Table table = new Table("popular", "a", ValueKind.INT32);
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1, 'a': 0}"), table.read("{'id': 2, 'a': 0}"))
                    .settle();
            raiseVersion(sink, table, 1);
            SinkRecord update = table.read("{'id': 1, 'a': 1}");
            sink.put(update).expect(table.topic(), "{'1': {'id': 1, 'a': 1}, '2': {'id': 2, 'a': 0}}");
            sink.put(table.delete(1)).expect(table.topic(), "{'2': {'id': 2, 'a': 0}}");
            sink.put(table.read("{'id': 1, 'a': 2}")).settle();

            raiseVersion(sink, table, 2);
            sink.http("DELETE", "/" + table.topic() + "/_doc/2", "");
            sink.put(table.read("{'id': 2, 'a': 3}"), update);
            sink.expect(table.topic(), "{'1': {'id': 1, 'a': 2}, '2': {'id': 2, 'a': 3}}");
        }
    }

    @Test
    void aReplayedInsertDoesNotUndoOurOwnDelete() {
        Table table = new Table("undone");
        SinkRecord insert = table.read("{'id': 1}");
        try (Driver sink = new Driver(search)) {
            sink.put(insert).settle().put(table.delete(1)).settle().put(insert).expect(table.topic(), "{}");
        }
    }

    @Test
    void aSourceWhoseClockWasOnceAheadTakesOverAfterAnOffsetReset() {
        Table table = new Table("clock", "a", ValueKind.INT32);
        table.run = Table.nextSeq();
        SinkRecord[] reload = {table.read("{'id': 1, 'a': 1}"), table.marker(PASS, table.run, table.run, 2, 3)};
        long soundRun = table.run;
        table.run = Table.nextSeq();
        table.millis -= 1000;
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1, 'a': 0}"), table.read("{'id': 2, 'a': 0}"))
                    .settle()
                    .rebalance();
            sink.put(reload).expect(table.topic(), "{'1': {'id': 1, 'a': 1}}");

            table.run = soundRun;
            sink.put(table.delete(1)).expect(table.topic(), "{}");
            assertThat(sink.problems()).isEmpty();
        }
    }

    @Test
    void twoSourcesOfOnePrefixAreReportedAndKeepEachOthersRowsUntilOneIsToldToReread() {
        Table first = new Table("twins", "a", ValueKind.INT32);
        Table second = new Table("twins", "a", ValueKind.INT32);
        second.connector = "twin";
        first.run = Table.nextSeq();
        try (Driver sink = new Driver(search)) {
            sink.put(first.read("{'id': 1, 'a': 0}"), first.marker(PASS, first.run, first.run, 0, 1))
                    .settle();
            first.millis += 1000;
            SinkRecord update = first.read("{'id': 1, 'a': 1}");

            second.run = Table.nextSeq();
            sink.put(second.read("{'id': 2, 'a': 0}"), second.marker(PASS, second.run, second.run, 2, 3), update);
            sink.expect(first.topic(), "{'1': {'id': 1, 'a': 1}, '2': {'id': 2, 'a': 0}}");
            assertThat(sink.problem()).contains("Two sources", "topic.prefix");

            first.run = Table.nextSeq();
            sink.put(first.read("{'id': 1, 'a': 1}"), first.marker(REQUESTED_PASS, first.run, 0, 5, 6));
            sink.expect(first.topic(), "{'1': {'id': 1, 'a': 1}}");
            assertThat(sink.metric("ContestedTables")).isZero();
        }
    }

    /** The first source's change looks like that of a task which the twin has replaced, and no later record disproves it. */
    @Test
    void aTwinIsReportedAlthoughItIsDeletedBeforeItsLoadEnds() {
        Table first = new Table("brief_twins", "a", ValueKind.INT32);
        Table second = new Table("brief_twins", "a", ValueKind.INT32);
        first.run = Table.nextSeq();
        try (Driver sink = new Driver(search)) {
            sink.put(from("source", first.read("{'id': 1, 'a': 0}")), first.marker(PASS, first.run, first.run, 0, 1));
            first.run = Table.nextSeq();
            sink.put(from("source", first.read("{'id': 1, 'a': 1}"))).settle();
            assertThat(sink.problems()).isEmpty();
            SinkRecord update = first.read("{'id': 1, 'a': 2}");

            second.run = Table.nextSeq();
            second.millis = first.millis + 1000;
            sink.put(from("twin", second.read("{'id': 1, 'a': 1}")), update).settle();
            assertThat(sink.problems()).singleElement().asString().contains("Two sources");

            first.millis += 2000;
            long pass = Table.nextSeq();
            sink.put(first.read("{'id': 1, 'a': 2}"), first.marker(REQUESTED_PASS, pass, 0, 5, 6));
            sink.expect(first.topic(), "{'1': {'id': 1, 'a': 2}}");
            sink.put(from("source", first.read("{'id': 1, 'a': 3}"))).settle();
            assertThat(sink.problems()).isEmpty();
        }
    }

    /** The new partition knows of no higher run, so the pass's write there loses to the twin's document. */
    @Test
    void aTwinsDocumentIsNotSweptWhenItsRowMovesToANewPartition() {
        Table first = new Table("moved_twins");
        Table second = new Table("moved_twins");
        first.run = Table.nextSeq();
        try (Driver sink = new Driver(search)) {
            sink.put(first.read("{'id': 1}"), first.marker(PASS, first.run, 0, 0, 1))
                    .settle();
            first.millis += 1000;
            long pass = Table.nextSeq();
            SinkRecord moved = first.on(1).read("{'id': 1}");
            SinkRecord[] markers = {
                first.on(0).marker(PASS, pass, 0, 3, 3, 0, 1), first.on(1).marker(PASS, pass, 0, 3, 3, 0, 1)
            };

            second.run = Table.nextSeq();
            sink.put(from("twin", second.read("{'id': 1}"))).settle();
            sink.put(moved).put(markers).expect(first.topic(), "{'1': {'id': 1}}");

            assertThat(sink.problems()).singleElement().asString().contains("Two sources");
        }
    }

    private static SinkRecord from(String connector, SinkRecord record) {
        HeaderNames.addConnector(record.headers(), connector);
        return record;
    }

    @Test
    void aRejectedRowIsReplacedByItsCorrection() {
        Table table = new Table("corrected", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search)) {
            sink.http("PUT", "/" + table.topic(), TAKES_NUMBERS);
            assertThat(sink.problem(table.read("{'id': 1, 'a': 'x'}"))).contains("id 1", "Correct the row");
            sink.rebalance();
            sink.put(table.read("{'id': 1, 'a': '1'}")).expect(table.topic(), "{'1': {'id': 1, 'a': '1'}}");
            assertThat(sink.metric("RejectedRows")).isZero();
        }
    }

    @Test
    void aRowThatCannotBeAddressedIsReplacedByItsCorrection() {
        Table table = new Table("no_id", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "id", "${row.a}")) {
            assertThat(sink.problem(table.read("{'id': 1}"))).contains("is null or missing");
            assertThat(sink.commit()).isFalse();
            sink.put(table.read("{'id': 1, 'a': 'x'}")).expect(table.topic(), "{'x': {'id': 1, 'a': 'x'}}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"closed", "strict"})
    void aTableWhoseIndexCannotTakeItsRowsPausesAloneAndLosesNothing(String trouble) {
        Table stuck = new Table("stuck_" + trouble, "a", ValueKind.STRING);
        Table other = new Table("beside_" + trouble);
        String index = "/" + stuck.topic();
        try (Driver sink = new Driver(search, "max.buffered.bytes", "20000")) {
            sink.http("PUT", index, "{'mappings': {'dynamic': 'strict', 'properties': {'id': {'type': 'long'}}}}");
            if (trouble.equals("closed")) {
                sink.http("POST", index + "/_close", "");
            }
            sink.put(rows(stuck, 0, 60, "")).put(other.read("{'id': 1}"));
            sink.until(
                    "only the stuck table is paused",
                    () -> sink.metric("Written") == 1
                            && sink.context.paused.equals(Set.of(new TopicPartition(stuck.topic(), 0))));
            assertThat(sink.problem()).contains(stuck.topic(), "paused");
            assertThat(sink.metric("PausedPartitions")).isEqualTo(1);

            sink.http("POST", index + "/_open", "");
            sink.http("PUT", index + "/_mapping", "{'properties': {'a': {'type': 'keyword'}}}");
            sink.settle().until("it is resumed", sink.context.paused::isEmpty);
            assertThat(count(sink, stuck)).isEqualTo(60);
        }
    }

    private static SinkRecord[] rows(Table table, int from, int to, String a) {
        return IntStream.range(from, to)
                .mapToObj(id -> table.read("{'id': " + id + ", 'a': '" + a + "'}"))
                .toArray(SinkRecord[]::new);
    }

    private long count(Driver sink, Table table) {
        sink.http("POST", "/" + table.topic() + "/_refresh", "");
        return search.count(table.topic(), Search.MATCH_ALL);
    }

    /** More updates than there are versions between the next few seqs. */
    private static void raiseVersion(Driver sink, Table table, int id) {
        String path = "/" + table.topic() + "/_doc/" + id;
        JsonNode found = sink.http("GET", path, "");
        long version = found.path("_version").asLong() + 10_001;
        sink.http(
                "PUT",
                path + "?version_type=external&version=" + version,
                found.path("_source").toString());
    }
}
