package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SweepCause;
import dev.millrace.sink.TableHistory.Arrival;
import dev.millrace.sink.TableHistory.Hold;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Thousands of tables in one partition, through commits and restarts. */
class TableHistoriesTest {
    private static final int TABLES = 5_000;
    private static final long RUN = 1_800_000_000_000_000_000L;
    private static final long NOW = 1_800_000_000_000L;
    private static final List<Origin> ALL = IntStream.range(0, TABLES)
            .mapToObj(i -> new Origin("main", "tenant" + i, "orders"))
            .toList();

    private PartitionProgress progress = open("main.shared-tables", new OffsetAndMetadata(0));
    private long offset;

    @Test
    void aLateRecordOfAnyTableIsDroppedAfterRestartsThatMetFewTables() {
        ALL.forEach(table -> arrive(table, RUN, NOW));
        restart();
        arrive(ALL.get(0), RUN, NOW);
        restart();
        restart();
        assertThat(ALL).allMatch(table -> arrive(table, RUN - 1, NOW) == Arrival.LATE);
        assertThat(ALL).allMatch(table -> arrive(table, RUN, NOW) == Arrival.IN_ORDER);
    }

    @Test
    void aReplayDoesNotDropWhatCameBeforeTheLaterRun() {
        ALL.forEach(table -> arrive(table, RUN, NOW));
        arrive(ALL.get(0), RUN + 1, NOW);
        offset -= 10;
        restart();
        assertThat(ALL).allMatch(table -> arrive(table, RUN, NOW) == Arrival.IN_ORDER);
    }

    @Test
    void tablesOfOtherTasksAndSourcesAreNotJudgedByTheSummary() {
        ALL.forEach(table -> arrive(table, RUN, NOW));
        restart();
        assertThat(arrive(new Origin("other", "shop", "t"), RUN - 1, NOW)).isEqualTo(Arrival.IN_ORDER);

        progress = open("routed", new OffsetAndMetadata(0));
        ALL.forEach(table -> arrive(table, RUN, NOW));
        restart();
        assertThat(arrive(ALL.get(0), RUN - 1, NOW)).isEqualTo(Arrival.IN_ORDER);
    }

    @Test
    void aLowerRunThatHasSweptEveryTableTakesOver() {
        ALL.forEach(table -> arrive(table, RUN, NOW));
        restart();
        for (Origin table : ALL) {
            long first = offset;
            assertThat(arrive(table, RUN - 1, NOW + 1)).isEqualTo(Arrival.FROM_LOWER_RUN);
            progress.table(table).swept(new SeqStamp(table, RUN - 1, RUN), first, pass("ours"), first);
        }
        restart();
        assertThat(ALL).allMatch(table -> arrive(table, RUN - 1, NOW + 2) == Arrival.IN_ORDER);
        assertThat(progress.tables.problem()).isEmpty();
        assertThat(ALL).allMatch(table -> progress.table(table).mayHaveOtherSource(pass("twin"), 0));
        assertThat(ALL).noneMatch(table -> progress.table(table).mayHaveOtherSource(pass("ours"), 0));
    }

    @Test
    void heldSweepsThatCannotAllBeNamedStayHeldAndReportedUntilAllAreReadAgain() {
        ALL.forEach(table -> arrive(table, RUN, NOW));
        ALL.forEach(table -> progress.table(table).held(Hold.HELD_FOR_OTHER_SOURCE));
        restart();
        List<Origin> named = progress.tables.likelyOrigins();
        named.forEach(this::mend);
        restart();
        assertThat(progress.tables.problem()).contains("more tables", "reread.tables");
        assertThat(ALL)
                .allMatch(
                        table -> named.contains(table) || progress.table(table).holdsRowsOfOtherSource());

        ALL.forEach(this::mend);
        restart();
        assertThat(ALL).noneMatch(table -> progress.table(table).isHeld());
        assertThat(progress.tables.problem()).isEmpty();
    }

    @Test
    void aPassOfTheKnownTablesMakesUpForNoLossInASharedTopic() {
        progress.noteWholeFrom(ALL.get(0), 9);
        assertThat(progress.tables.areWholeFrom(9)).isFalse();
    }

    private void mend(Origin table) {
        progress.table(table).swept(new SeqStamp(table, RUN, RUN), offset, pass("ours"), offset);
        progress.tables.noteMended();
    }

    private static SweepCause pass(String connector) {
        return new SweepCause(SweepCause.Kind.PASS, "", connector, 0, List.of());
    }

    private Arrival arrive(Origin table, long run, long millis) {
        return progress.table(table).arrive(new SeqStamp(table, run, run + offset), offset++, millis, NOW);
    }

    private void restart() {
        OffsetAndMetadata commit = progress.commit(offset, Long.MAX_VALUE, Long.MAX_VALUE, "", 0, NOW);
        assertThat(commit.metadata()).hasSizeLessThanOrEqualTo(4096);
        progress = open(progress.partition.topic(), commit);
    }

    private static PartitionProgress open(String topic, OffsetAndMetadata start) {
        var passes = new SkippingPasses(new SkippedDocumentPool(), SkippingPasses.Saved.NONE);
        return new PartitionProgress(new TopicPartition(topic, 0), start, passes);
    }
}
