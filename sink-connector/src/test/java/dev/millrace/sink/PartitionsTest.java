package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Origin;
import dev.millrace.core.Stamp;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionsTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final Set<TopicPartition> ALL = Set.of(PARTITION);
    private static final Origin ORIGIN = new Origin("main", "shop", "a b=c");

    private final MockConsumer<byte[], byte[]> consumer = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    private final Partitions partitions = new Partitions(consumer);

    @Test
    void refusesToResumeBeforeTheLogsBeginning() {
        assertThatThrownBy(() -> resume(new OffsetAndMetadata(5), 6))
                .hasMessageContainingAll("offset 5", "begins at 6");
    }

    @Test
    void noticesAGapThatRetentionMade() {
        resume(new OffsetAndMetadata(5), 0);
        begin(9);
        read(9);
        assertThatThrownBy(() -> partitions.unbroken(ALL)).hasMessageContainingAll("offset 5", "re-read");
    }

    @Test
    void retentionMayFollowCloseBehind() {
        resume(new OffsetAndMetadata(5), 5);
        read(5, 6, 9);
        assertThat(partitions.unbroken(ALL)).isEqualTo(ALL);
        begin(10);
        read(10, 12);
        assertThat(partitions.unbroken(ALL)).isEqualTo(ALL);
    }

    @Test
    void aTransactionMarkerThatExpiresWhileTheSinkIsStoppedIsNoLoss() {
        resume(new OffsetAndMetadata(5), 0);
        read(5);
        consumer.seek(PARTITION, 7);
        partitions.unbroken(ALL);
        resume(partitions.of(PARTITION).commit(6, Long.MAX_VALUE), 7);
        assertThat(partitions.unbroken(ALL)).isEqualTo(ALL);
    }

    @Test
    void confirmingOwnershipCommitsNoMoreAndNoLessThanTheWorkerDid() {
        assertThat(partitions.confirmOwnership()).isFalse();
        resume(new OffsetAndMetadata(5, "kept"), 0);
        read(5, 6, 7);
        assertThat(partitions.confirmOwnership()).isTrue();
        assertThat(consumer.committed(ALL)).containsEntry(PARTITION, new OffsetAndMetadata(5, "kept"));

        partitions.committing(Map.of(PARTITION, new OffsetAndMetadata(7, "later")));
        assertThat(partitions.confirmOwnership()).isTrue();
        assertThat(consumer.committed(ALL)).containsEntry(PARTITION, new OffsetAndMetadata(7, "later"));
    }

    @Test
    void aReplayDropsOnlyWhatCameAfterTheLaterRun() {
        Runs runs = new Runs("");
        assertThat(runs.isOvertaken(stamp(1), 0)).isFalse();
        assertThat(runs.isOvertaken(stamp(2), 5)).isFalse();
        assertThat(runs.isOvertaken(stamp(1), 6)).isTrue();
        assertThat(runs.isOvertaken(new Stamp(new Origin("other", "shop", "t"), 1, 1), 7))
                .isFalse();
        assertThat(runs.isOvertaken(stamp(1), 4)).isFalse();
        assertThat(new Runs(runs.textAt(4)).isOvertaken(stamp(1), 4)).isFalse();
        assertThat(new Runs(runs.textAt(6)).isOvertaken(stamp(1), 6)).isTrue();
    }

    @Test
    void theMetadataFitsABrokersLimitWhateverTheNumberOfTables() {
        Progress progress = partitions.of(PARTITION);
        for (int table = 0; table < 1000; table++) {
            progress.runs().isOvertaken(new Stamp(new Origin("main", "shop", "t" + table), Long.MAX_VALUE, 1), table);
        }
        assertThat(progress.commit(1000, Long.MAX_VALUE).metadata()).hasSizeBetween(1000, 4096);
    }

    private static Stamp stamp(long run) {
        return new Stamp(ORIGIN, run, run);
    }

    private void resume(OffsetAndMetadata committed, long beginning) {
        consumer.assign(ALL);
        consumer.commitSync(Map.of(PARTITION, committed));
        consumer.seek(PARTITION, committed.offset());
        begin(beginning);
        partitions.open(ALL);
    }

    private void begin(long offset) {
        consumer.updateBeginningOffsets(Map.of(PARTITION, offset));
    }

    private void read(long... offsets) {
        for (long offset : offsets) {
            partitions.of(PARTITION).arrive(offset);
            consumer.seek(PARTITION, offset + 1);
        }
    }
}
