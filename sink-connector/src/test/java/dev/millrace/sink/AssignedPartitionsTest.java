package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.sink.TableHistory.Arrival;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RejectedRecord;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.junit.jupiter.api.Test;

class AssignedPartitionsTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final Set<TopicPartition> ALL = Set.of(PARTITION);
    private static final Origin ORIGIN = new Origin("main", "shop", "a b=c");
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final MockConsumer<byte[], byte[]> consumer = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    private OptionalLong tombstoneMillis = OptionalLong.empty();
    private long now = 100 * DAY;
    private AssignedPartitions partitions = partitions(Map.of());

    @Test
    void stopsWhenItsOffsetIsBeforeTheLogsBeginning() {
        resume(ours(5), 6);
        consumer.seek(PARTITION, 6);
        assertStops("offset 5", "begins at 6", "reread.tables", "behavior.on.lost.records");
    }

    @Test
    void stopsWithoutAnOffsetWhenTheLogsBeginningHasExpiredAndAgainAfterARestart() {
        consumer.assign(ALL);
        begin(7);
        consumer.seek(PARTITION, 7);
        partitions.open(ALL);
        partitions.confirmOwnership();
        assertStops("offset 0", "begins at 7");

        partitions.open(ALL);
        assertThat(partitions.committable()).isEmpty();
    }

    @Test
    void aWholePassMakesUpForLostRecordsAndOneThatBeganAmongThemDoesNot() {
        resume(ours(5), 9);
        read(9, 10);
        progress().noteWholeFrom(ORIGIN, 8);
        stopAtLoss();
        assertThat(partitions.committable()).isEmpty();

        progress().noteWholeFrom(ORIGIN, 9);
        now += DAY;
        stopAtLoss();
        assertThat(partitions.committable()).isEqualTo(ALL);
    }

    @Test
    void theSettingLetsItGoOnButNotSweepAPassThatItHasNotRead() {
        partitions = partitions(Map.of("behavior.on.lost.records", " Warn "));
        resume(ours(5), 9);
        read(9);
        assertThat(partitions.committable()).isEqualTo(ALL);
        assertThat(CommitMetadata.of(commit(10)).missedUpTo()).isEqualTo(9);
    }

    @Test
    void noticesAGapThatRetentionMade() {
        resume(ours(5), 0);
        begin(9);
        read(9);
        assertStops("offset 5", "re-read");
    }

    @Test
    void stopsWhereCompactionMayHaveRemovedADeleteButNotAtAYoungerOrAShorterGap() {
        tombstoneMillis = OptionalLong.of(DAY);
        resume(ours(5), 0);
        read(5, 9);
        assertThat(partitions.committable()).isEqualTo(ALL);
        now += 2 * DAY;
        read(11);
        assertThat(partitions.committable()).isEqualTo(ALL);

        OffsetAndMetadata stored = commit(12);
        now += 2 * DAY;
        resume(stored, 0);
        read(14);
        assertStops("Compaction", "delete.retention.ms");
    }

    @Test
    void anOldGapInATopicThatIsNotCompactedIsNoLoss() {
        resume(ours(5), 0);
        read(5);
        now += 2 * DAY;
        read(9);
        assertThat(partitions.committable()).isEqualTo(ALL);
        assertThat(CommitMetadata.of(commit(10)).missedUpTo()).isZero();
    }

    @Test
    void retentionMayFollowCloseBehind() {
        resume(ours(5), 5);
        read(5, 6, 9);
        assertThat(partitions.committable()).isEqualTo(ALL);
        begin(10);
        read(10, 12);
        assertThat(partitions.committable()).isEqualTo(ALL);
    }

    @Test
    void aTransactionMarkerThatExpiresWhileTheSinkIsStoppedIsNoLoss() {
        resume(ours(5), 0);
        read(5);
        consumer.seek(PARTITION, 7);
        partitions.committable();
        resume(commit(6), 7);
        assertThat(partitions.committable()).isEqualTo(ALL);
    }

    @Test
    void aRuntimeThatHidesItsConsumerIsRefusedUnlessTheSettingAllowsIt() {
        SinkTaskContext hiding = (SinkTaskContext) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SinkTaskContext.class},
                (proxy, method, arguments) -> null);
        assertThatThrownBy(() -> WorkerConsumer.of(hiding, true)).hasMessageContaining("behavior.on.lost.records");
        assertThat(WorkerConsumer.of(hiding, false)).isNull();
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
        resume(ours(0), 0);
        assertThat(arrive(1, 0, now)).isEqualTo(Arrival.IN_ORDER);
        assertThat(arrive(2, 5, now)).isEqualTo(Arrival.IN_ORDER);
        assertThat(arrive(1, 6, now)).isEqualTo(Arrival.LATE);
        OffsetAndMetadata before = commit(4);
        OffsetAndMetadata after = commit(6);

        resume(before, 0);
        assertThat(arrive(1, 4, now)).isEqualTo(Arrival.IN_ORDER);
        resume(after, 0);
        assertThat(arrive(1, 6, now)).isEqualTo(Arrival.LATE);
        assertThat(arrive(1, 7, now + 1)).isEqualTo(Arrival.FROM_LOWER_RUN);
    }

    @Test
    void theMetadataOfVersionOneOpensAndALaterVersionIsRefused() {
        resume(new OffsetAndMetadata(5, "millrace/1/7 main.shop.a+b%3Dc=9"), 7);
        assertThat(partitions.committable()).isEqualTo(ALL);
        assertThat(progress().gaps.missedUpTo()).isZero();
        assertThat(arrive(8, 7, now)).isEqualTo(Arrival.FROM_LOWER_RUN);

        assertThatThrownBy(() -> resume(new OffsetAndMetadata(5, "millrace/3/[]"), 0))
                .hasMessageContaining("A later release");
    }

    @Test
    void theMetadataFitsABrokersLimitWhateverItHolds() {
        for (int i = 0; i < 1000; i++) {
            Origin origin = new Origin("main", "shop", "t" + i);
            progress().table(origin).arrive(new SeqStamp(origin, Long.MAX_VALUE, Long.MAX_VALUE), i, now, now);
            progress()
                    .noteRejection(new RejectedRecord(
                            new RecordRef(PARTITION, Long.MAX_VALUE - 1), "", Integer.MIN_VALUE + i, Long.MAX_VALUE));
        }
        OffsetAndMetadata commit = progress().commit(1000, Long.MAX_VALUE, Long.MAX_VALUE, "\"".repeat(5000), 0, 0);
        assertThat(commit.metadata()).hasSizeBetween(3000, 4096);
        assertThat(CommitMetadata.of(commit).tables()).isNotEmpty();
    }

    private AssignedPartitions partitions(Map<String, String> settings) {
        return new AssignedPartitions(
                new WorkerConsumer(consumer), topic -> tombstoneMillis, SinkSettings.parse(settings), () -> now);
    }

    private PartitionProgress progress() {
        return partitions.of(PARTITION);
    }

    private Arrival arrive(long run, long offset, long millis) {
        return progress().table(ORIGIN).arrive(new SeqStamp(ORIGIN, run, run), offset, millis, now);
    }

    private OffsetAndMetadata commit(long consumed) {
        return progress().commit(consumed, Long.MAX_VALUE, Long.MAX_VALUE, "", 0, 0);
    }

    private static OffsetAndMetadata ours(long offset) {
        return new OffsetAndMetadata(offset, "millrace/1/" + offset);
    }

    private void assertStops(String... words) {
        assertThat(partitions.committable()).isEmpty();
        now += DAY;
        assertThatThrownBy(this::stopAtLoss).hasMessageContainingAll(words);
    }

    private void stopAtLoss() {
        partitions.inspector().orElseThrow().stopAtLoss();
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
        consumer.updateEndOffsets(Map.of(PARTITION, offset));
    }

    private void read(long... offsets) {
        for (long offset : offsets) {
            progress().arrive(offset, now);
            consumer.seek(PARTITION, offset + 1);
        }
    }
}
