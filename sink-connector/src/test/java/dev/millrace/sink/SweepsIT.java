package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** Sweeps, and the order of our own records. */
class SweepsIT {
    private final Search search = Nodes.selected();

    @Test
    void removesOnlyOlderDocumentsOfItsOwnPartition() {
        Table table = new Table("swept");
        try (Driver sink = new Driver(search)) {
            sink.put(
                    table.on(0).read("{'id': 0}"),
                    table.on(1).read("{'id': 1}"),
                    table.on(5).read("{'id': 5}"));
            sink.settle().http("PUT", "/" + table.topic() + "/_doc/stranger", "{'id': 9}");
            long below = Table.nextSeq();
            sink.put(table.on(0).read("{'id': 2}"), table.marker(below, 2), table.read("{'id': 3}"));
            sink.expect(table.topic(), "{'1': {'id': 1}, '2': {'id': 2}, '3': {'id': 3}, 'stranger': {'id': 9}}");
            assertThat(sink.metric("Swept")).isEqualTo(2);
        }
    }

    /** Indices outlive releases. */
    @Test
    void sweepsAnIndexOfVersionOneAndStopsAtALaterVersion() {
        Table table = new Table("stored");
        String document = Project.resource(getClass(), "version-1-document.json");
        try (Driver sink = new Driver(search)) {
            sink.http("PUT", "/" + table.topic(), Project.resource(getClass(), "version-1-index.json"));
            sink.http(
                    "PUT", "/" + table.topic() + "/_doc/1?version_type=external&version=1700000000000000007", document);
            sink.put(table.marker(1_700_000_000_000_000_007L, 1)).expect(table.topic(), "{'1': {'id': 1}}");
            long below = Table.nextSeq();
            sink.put(table.read("{'id': 2}"), table.marker(below, 1)).expect(table.topic(), "{'2': {'id': 2}}");

            sink.http("PUT", "/" + table.topic() + "/_doc/3", document.replace("\"table\"", "'version': 3, 'table'"));
            assertThat(sink.failure(table.marker(below, 1))).contains("A later release", "document 3");
        }
    }

    @Test
    void removesMoreThanOnePage() {
        Table table = new Table("pages");
        try (Driver sink = new Driver(search)) {
            sink.put(IntStream.range(0, 4500)
                    .mapToObj(id -> table.read("{'id': " + id + "}"))
                    .toArray(SinkRecord[]::new));
            sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic(), "{}");
            assertThat(sink.metric("Written")).isEqualTo(4500);
            assertThat(sink.metric("Swept")).isEqualTo(4500);
        }
    }

    @Test
    void markersAndProbesCreateNoIndex() {
        Table table = new Table("dropped");
        SinkRecord probe = table.read("{'id': 1}");
        probe.headers().addString(HeaderNames.HEARTBEAT, "1");
        try (Driver sink = new Driver(search)) {
            sink.put(probe, table.marker(Table.nextSeq(), 1)).settle();
            assertThat(search.request("GET", "/" + table.topic()).path("status").asInt())
                    .isEqualTo(404);
        }
    }

    @Test
    void sweepsAnIndexThatTakesNoNewFields() {
        for (String dynamic : new String[] {"strict", "false"}) {
            Table table = new Table("dynamic_" + dynamic);
            try (Driver sink = new Driver(search)) {
                sink.http(
                        "PUT",
                        "/" + table.topic(),
                        "{'mappings': {'dynamic': '" + dynamic + "', 'properties': {'id': {'type': 'long'}}}}");
                sink.put(table.read("{'id': 1}")).expect(table.topic(), "{'1': {'id': 1}}");
                sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic(), "{}");
            }
        }
    }

    @Test
    void anArchiveKeepsItsDocuments() {
        Table table = new Table("archive");
        try (Driver sink = new Driver(search, "keep.deleted", "true")) {
            sink.put(table.read("{'id': 1}"), table.delete(1), table.marker(Table.nextSeq(), 1));
            sink.expect(table.topic(), "{'1': {'id': 1}}");
        }
    }

    @Test
    void writesAnIdOnceForABatchAndIgnoresAReplay() {
        Table table = new Table("replay", "a", ValueKind.INT32);
        SinkRecord first = table.read("{'id': 1, 'a': 1}");
        SinkRecord delete = table.delete(2);
        try (Driver sink = new Driver(search)) {
            sink.put(first, table.read("{'id': 1, 'a': 2}"), delete, table.tombstone(delete))
                    .settle();
            sink.put(first).expect(table.topic(), "{'1': {'id': 1, 'a': 2}}");
            assertThat(Stream.of("Written", "Collapsed", "Stale").map(sink::metric))
                    .containsExactly(2L, 1L, 1L);
            assertThat(sink.metric("Bulks")).isEqualTo(2);
            assertThat(sink.metric("BulkMillis")).isPositive();
            assertThat(sink.metric("DelayMillis")).isPositive();
        }
    }

    @Test
    void aTaskThatHasLostItsPartitionsBringsNoDeletedRowBack() {
        Table table = new Table("evicted");
        SinkRecord row = table.read("{'id': 1}");
        try (Driver frozen = new Driver(search);
                Driver successor = new Driver(search)) {
            successor.put(row, table.delete(1)).settle();

            frozen.context.evicted = true;
            frozen.put(row).until("the write is tried", () -> frozen.metric("Retried") + frozen.metric("Bulks") > 0);
            assertThat(frozen.metric("Bulks")).isZero();
        }
    }

    @Test
    void dropsTheLateWriteOfAnOvertakenRunEvenAfterARestart() {
        Table table = new Table("overtaken");
        SinkRecord stalled = table.read("{'id': 1}");
        table.run = 2;
        try (Driver sink = new Driver(search)) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'gc_deletes': 0}}");
            sink.put(table.delete(1)).settle().rebalance();
            sink.put(stalled).expect(table.topic(), "{}");
            assertThat(sink.metric("Overtaken")).isEqualTo(1);
        }
    }
}
