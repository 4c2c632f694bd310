package dev.millrace.sink;

import static dev.millrace.core.SweepCause.Kind.EMPTIED;
import static dev.millrace.core.SweepCause.Kind.SKIPPING_PASS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Passes in which the sink skips the rows whose documents are right already. */
class UnchangedRowsIT {
    private final Search search = Nodes.selected();

    @ParameterizedTest
    @ValueSource(strings = {"insert", "upsert"})
    void writesOnlyWhatDiffersAndSweepsOnlyWhatIsGone(String method) {
        Table table = new Table("unchanged_" + method, "a", ValueKind.INT32);
        try (Driver sink = new Driver(search, "write.method", method)) {
            sink.put(table.read("{'id': 1, 'a': 1}"), table.read("{'id': 2, 'a': 2}"), table.read("{'id': 3, 'a': 3}"))
                    .settle();
            long below = Table.nextSeq();
            sink.put(
                    table.readIn(below, "{'id': 1, 'a': 1}"),
                    table.readIn(below, "{'id': 2, 'a': 20}"),
                    table.readIn(below, "{'id': 4, 'a': 4}"));
            sink.put(table.marker(SKIPPING_PASS, below, 0, 3, 6));
            sink.expect(table.topic(), "{'1': {'id': 1, 'a': 1}, '2': {'id': 2, 'a': 20}, '4': {'id': 4, 'a': 4}}");
            assertThat(Stream.of("Written", "Unchanged", "Swept").map(sink::metric))
                    .containsExactly(5L, 1L, 1L);
        }
    }

    @Test
    void aRowThatOnePassWroteIsSkippedByTheNext() {
        Table table = new Table("unchanged_again");
        try (Driver sink = new Driver(search)) {
            pass(sink, table, 3, 0, 0);
            pass(sink, table, 3, 0, 4);
            assertThat(Stream.of("Written", "Unchanged").map(sink::metric)).containsExactly(3L, 3L);
        }
    }

    @Test
    void aSuccessorLearnsWhatWasSkippedWithoutWritingAgain() {
        Table table = new Table("unchanged_takeover");
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}"), table.read("{'id': 2}"), table.read("{'id': 3}"), table.read("{'id': 4}"))
                    .settle();
            long below = Table.nextSeq();
            sink.put(table.readIn(below, "{'id': 1}"), table.readIn(below, "{'id': 2}"), table.delete(2))
                    .settle()
                    .rebalance();
            sink.put(table.readIn(below, "{'id': 4}"), table.marker(SKIPPING_PASS, below, 0, 4, 8));
            sink.expect(table.topic(), "{'1': {'id': 1}, '4': {'id': 4}}");
            assertThat(Stream.of("Written", "Stale", "Swept").map(sink::metric)).containsExactly(0L, 0L, 1L);

            // A source that crashed sends the end of its pass once more.
            sink.rebalance();
            assertThat(sink.context.rewinds).isEmpty();
            sink.put(table.readIn(below, "{'id': 4}"), table.marker(SKIPPING_PASS, below, 0, 4, 10));
            sink.expect(table.topic(), "{'1': {'id': 1}, '4': {'id': 4}}");
        }
    }

    @Test
    void aTaskThatGetsItsPartitionBackNeedsNoReplay() {
        Table table = new Table("unchanged_rejoin");
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1}"), table.read("{'id': 2}")).settle();
            long below = Table.nextSeq();
            sink.put(table.readIn(below, "{'id': 1}")).until("the row is skipped", () -> sink.metric("Unchanged") == 1);
            sink.settle().rejoin();
            assertThat(sink.context.rewinds).isEmpty();
            sink.put(table.marker(SKIPPING_PASS, below, 0, 2, 3)).expect(table.topic(), "{'1': {'id': 1}}");
        }
    }

    @Test
    void holdsTheSweepIfTheSkippedRowsCannotBeFoundAgain() {
        Table expired = new Table("unchanged_expired");
        try (Driver sink = new Driver(search)) {
            long below = skipOneOfTwo(sink, expired);
            sink.context.consumer.updateBeginningOffsets(Map.of(new TopicPartition(expired.topic(), 0), 3L));
            sink.rebalance();
            assertThat(sink.problem(expired.marker(SKIPPING_PASS, below, 0, 2, 3)))
                    .contains("is held");
            sink.expect(expired.topic(), "{'1': {'id': 1}, '2': {'id': 2}}");
        }
        Table moved = new Table("unchanged_moved");
        try (Driver sink = new Driver(search)) {
            long below = skipOneOfTwo(sink, moved);
            sink.reconfigure("id", "x${key}");
            assertThat(sink.problem(moved.marker(SKIPPING_PASS, below, 0, 2, 3)))
                    .contains("is held");
            sink.expect(moved.topic(), "{'1': {'id': 1}, '2': {'id': 2}}");
        }
    }

    @Test
    void seesWritesAndSweepsThatNoRefreshHasShown() {
        Table table = new Table("unchanged_unrefreshed", "a", ValueKind.INT32);
        try (Driver sink = new Driver(search)) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'refresh_interval': -1}}");
            sink.put(table.read("{'id': 1, 'a': 1}"), table.read("{'id': 2, 'a': 1}"), table.read("{'id': 3, 'a': 1}"))
                    .settle();
            long below = Table.nextSeq();
            sink.put(table.readIn(below, "{'id': 3, 'a': 1}")).settle();
            sink.put(table.read("{'id': 1, 'a': 2}"), table.delete(2)).settle();
            sink.put(table.readIn(below, "{'id': 1, 'a': 1}"), table.readIn(below, "{'id': 2, 'a': 1}"))
                    .settle();
            assertThat(sink.metric("Unchanged")).isEqualTo(1);

            sink.put(table.marker(EMPTIED, Table.nextSeq(), 0)).settle();
            sink.put(table.readIn(Table.nextSeq(), "{'id': 3, 'a': 1}"))
                    .expect(table.topic(), "{'3': {'id': 3, 'a': 1}}");
        }
    }

    @Test
    void writesARowThatHasAnotherPartitionOrRouting() {
        Table table = new Table("unchanged_elsewhere");
        try (Driver sink = new Driver(search)) {
            sink.put(table.on(0).read("{'id': 1}")).settle();
            sink.put(table.on(1).readIn(Table.nextSeq(), "{'id': 1}")).settle();
            assertThat(Stream.of("Written", "Unchanged").map(sink::metric)).containsExactly(2L, 0L);
            sink.reconfigure("routing", "r")
                    .put(table.readIn(Table.nextSeq(), "{'id': 1}"))
                    .settle();
            assertThat(sink.metric("Written")).isEqualTo(1);
        }
    }

    @Test
    void writesADocumentOfTheFirstReleaseOnce() {
        Table table = new Table("stored_unchanged");
        try (Driver sink = new Driver(search)) {
            String document =
                    Project.resource(getClass(), "version-1-document.json").replace("stored", "stored_unchanged");
            sink.http(
                    "PUT",
                    "/" + table.topic(),
                    Project.resource(getClass(), "version-1-index.json")
                            .replace("shop.stored", "shop.stored_unchanged"));
            for (int id = 1; id <= 2; id++) {
                sink.http(
                        "PUT",
                        "/" + table.topic() + "/_doc/" + id + "?version_type=external&version=1700000000000000007",
                        document);
            }
            for (long first = 0; first <= 2; first += 2) {
                long below = Table.nextSeq();
                sink.put(table.readIn(below, "{'id': 1}"), table.marker(SKIPPING_PASS, below, 0, first, first + 1));
                sink.expect(table.topic(), "{'1': {'id': 1}}");
            }
            assertThat(Stream.of("Written", "Unchanged").map(sink::metric)).containsExactly(1L, 1L);
        }
    }

    @Test
    void aDoubtAboutTheServerCountsOnlyDocumentsWithoutARow() {
        Table table = new Table("unchanged_doubt");
        try (Driver sink = new Driver(search)) {
            sink.put(IntStream.range(0, 400)
                    .mapToObj(id -> table.read("{'id': " + id + "}"))
                    .toArray(SinkRecord[]::new));
            long doubt = Table.nextSeq();
            pass(sink, table, 100, doubt, 400);
            sink.awaitProblem("is held");
            pass(sink, table, 290, doubt, 501);
            assertThat(sink.metric("Swept")).isEqualTo(110);

            // That sweep has settled the doubt, although the documents that it spared are older.
            pass(sink, table, 1, doubt, 792);
            sink.expect(table.topic(), "{'0': {'id': 0}}");
            assertThat(sink.metric("Written")).isEqualTo(400);
        }
    }

    /** A partition that was just added has few of the table's documents. */
    @Test
    void aDoubtAboutTheServerHoldsTheSweepOfASmallPartitionToo() {
        Table table = new Table("unchanged_uneven");
        try (Driver sink = new Driver(search)) {
            sink.put(IntStream.range(0, 400)
                    .mapToObj(id -> table.on(id < 10 ? 1 : 0).read("{'id': " + id + "}"))
                    .toArray(SinkRecord[]::new));
            long doubt = Table.nextSeq();
            sink.settle()
                    .put(
                            table.on(0).readIn(doubt, "{'id': 10}"),
                            table.on(1).readIn(doubt, "{'id': 0}"),
                            table.on(0).marker(SKIPPING_PASS, doubt, doubt, 390, 391, 10, 11),
                            table.on(1).marker(SKIPPING_PASS, doubt, doubt, 390, 391, 10, 11))
                    .settle();

            assertThat(sink.metric("Swept")).isZero();
            assertThat(sink.problems()).hasSize(2).allMatch(problem -> problem.contains("is held"));
        }
    }

    private static void pass(Driver sink, Table table, int rows, long doubtBelow, long firstOffset) {
        long below = Table.nextSeq();
        sink.settle()
                .put(IntStream.range(0, rows)
                        .mapToObj(id -> table.readIn(below, "{'id': " + id + "}"))
                        .toArray(SinkRecord[]::new));
        sink.put(table.marker(SKIPPING_PASS, below, doubtBelow, firstOffset, firstOffset + rows))
                .settle();
    }

    private static long skipOneOfTwo(Driver sink, Table table) {
        sink.put(table.read("{'id': 1}"), table.read("{'id': 2}")).settle();
        long below = Table.nextSeq();
        sink.put(table.readIn(below, "{'id': 1}")).settle();
        return below;
    }
}
