package dev.millrace.sink.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class WriteSchedulerTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final BulkSettings LIMITS = new BulkSettings(3, 1 << 20, 2, 1 << 20, 20, 100, 1000);
    private static final WriteOutcome RETRY = new WriteOutcome(Verdict.RETRY, "");

    private final WriteScheduler scheduler = new WriteScheduler(LIMITS, false, new SinkMetrics(), new Random(1));
    private long offset;

    @Test
    void sendsAtOnceWhenIdleAndLingersOnlyWhenBusy() {
        add("a");
        assertThat(ids(scheduler.take(0))).containsExactly("a");
        add("b");
        assertThat(scheduler.take(19)).isNull();
        assertThat(ids(scheduler.take(20))).containsExactly("b");
    }

    @Test
    void keepsSeveralFullBulksInFlightUpToTheLimit() {
        add("a", "b", "c", "d", "e", "f", "g", "h", "i");
        assertThat(ids(scheduler.take(0))).containsExactly("a", "b", "c");
        assertThat(ids(scheduler.take(0))).containsExactly("d", "e", "f");
        assertThat(scheduler.take(1000)).isNull();
    }

    @Test
    void sendsLessAtOnceWhileAFreshChangeSharesTheWayWithALoad() {
        add(Urgency.LOADED, "a", "b", "c", "d", "e", "f", "g", "h");
        add(Urgency.FRESH, "i");
        assertThat(ids(scheduler.take(0))).containsExactly("a", "b");
        assertThat(scheduler.take(1000)).isNull();
    }

    @Test
    void holdsAnIdBackWhileAnEarlierWriteToItIsRetried() {
        add("a");
        finish(scheduler.take(0), RETRY);
        add("a", "b");
        WorkBatch other = scheduler.take(0);
        assertThat(ids(other)).containsExactly("b");
        finish(other, WriteOutcome.DONE);
        assertThat(scheduler.firstUnfinished(PARTITION)).isZero();
        finish(scheduler.take(100), WriteOutcome.DONE);
        assertThat(scheduler.firstUnfinished(PARTITION)).isEqualTo(1);
        assertThat(ids(scheduler.take(100))).containsExactly("a");
    }

    @Test
    void writesThatFailOneByOneAreRetriedTogether() {
        for (String id : List.of("a", "b", "c")) {
            add(id);
            finish(scheduler.take(0), RETRY);
        }
        assertThat(ids(scheduler.take(100))).containsExactly("a", "b", "c");
    }

    @Test
    void aRejectionHoldsItsOffsetUntilItIsHandedOver() {
        add("a");
        finish(scheduler.take(0), new WriteOutcome(Verdict.REJECT, "bad"));
        assertThat(scheduler.firstUnfinished(PARTITION)).isZero();
        assertThat(scheduler.takeRejections())
                .extracting(RejectedRecord::reason)
                .containsExactly("bad");
        assertThat(scheduler.firstUnfinished(PARTITION)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aStopLeavesItsOffsetUnfinished() {
        add("a");
        assertThatThrownBy(() -> finish(scheduler.take(0), new WriteOutcome(Verdict.STOP, "No.")))
                .hasMessage("No. It stopped at topic t, partition 0, offset 0.");
        assertThat(scheduler.firstUnfinished(PARTITION)).isZero();
    }

    @Test
    void sendsNothingMoreOfARevokedPartition() {
        add("a");
        WorkBatch flying = scheduler.take(0);
        add("a", "b");
        scheduler.revoke(PARTITION);
        assertThat(scheduler.hasRevokedWorkInFlight()).isTrue();
        finish(flying, RETRY);
        assertThat(scheduler.take(1000)).isNull();
        assertThat(scheduler.isIdle()).isTrue();
    }

    @Test
    void backOffDoublesWithJitterUpToItsLimit() {
        Random random = new Random(1);
        assertThat(LongStream.generate(() -> LIMITS.backoff(3, random))
                        .limit(100)
                        .distinct())
                .hasSizeGreaterThan(10)
                .allMatch(wait -> wait >= 200 && wait <= 400);
        assertThat(LIMITS.backoff(Integer.MAX_VALUE, random)).isBetween(500L, 1000L);
    }

    private void add(String... ids) {
        add(Urgency.LATE, ids);
    }

    private void add(Urgency urgency, String... ids) {
        for (String id : ids) {
            scheduler.add(new RowWrite(
                    new RecordRef(PARTITION, offset++, 0, urgency, null),
                    new Destination("t", "i", null, false, null),
                    ExternalVersion.NONE,
                    null,
                    new DocumentAddress("i", id, null),
                    null,
                    null,
                    null));
        }
    }

    private void finish(WorkBatch job, WriteOutcome outcome) {
        scheduler.finish(job, Collections.nCopies(job.entries().size(), outcome), 0);
    }

    private static List<String> ids(WorkBatch job) {
        return job.entries().stream()
                .map(entry -> entry.work)
                .map(work -> ((RowWrite) work).address().id())
                .toList();
    }
}
