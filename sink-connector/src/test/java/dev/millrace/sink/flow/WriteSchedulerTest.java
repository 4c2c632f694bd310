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

    private final WriteScheduler schedule = new WriteScheduler(LIMITS, false, new SinkCounters(), new Random(1));
    private long offset;

    @Test
    void sendsAtOnceWhenIdleAndLingersOnlyWhenBusy() {
        add("a");
        assertThat(ids(schedule.take(0))).containsExactly("a");
        add("b");
        assertThat(schedule.take(19)).isNull();
        assertThat(ids(schedule.take(20))).containsExactly("b");
    }

    @Test
    void keepsSeveralFullBulksInFlightUpToTheLimit() {
        add("a", "b", "c", "d", "e", "f", "g", "h", "i");
        assertThat(ids(schedule.take(0))).containsExactly("a", "b", "c");
        assertThat(ids(schedule.take(0))).containsExactly("d", "e", "f");
        assertThat(schedule.take(1000)).isNull();
    }

    @Test
    void sendsLessAtOnceWhileAFreshChangeSharesTheWayWithALoad() {
        add(Urgency.LOADED, "a", "b", "c", "d", "e", "f");
        add(Urgency.FRESH, "g");
        assertThat(ids(schedule.take(0))).containsExactly("a", "b");
        assertThat(schedule.take(1000)).isNull();
    }

    @Test
    void holdsAnIdBackWhileAnEarlierWriteToItIsRetried() {
        add("a");
        finish(schedule.take(0), RETRY);
        add("a", "b");
        WorkBatch other = schedule.take(0);
        assertThat(ids(other)).containsExactly("b");
        finish(other, WriteOutcome.DONE);
        assertThat(schedule.firstUnfinished(PARTITION)).isZero();
        finish(schedule.take(100), WriteOutcome.DONE);
        assertThat(schedule.firstUnfinished(PARTITION)).isEqualTo(1);
        assertThat(ids(schedule.take(100))).containsExactly("a");
    }

    @Test
    void writesThatFailOneByOneAreRetriedTogether() {
        for (String id : List.of("a", "b", "c")) {
            add(id);
            finish(schedule.take(0), RETRY);
        }
        assertThat(ids(schedule.take(100))).containsExactly("a", "b", "c");
    }

    @Test
    void aRejectionHoldsItsOffsetUntilItIsHandedOver() {
        add("a");
        finish(schedule.take(0), new WriteOutcome(Verdict.REJECT, "bad"));
        assertThat(schedule.firstUnfinished(PARTITION)).isZero();
        assertThat(schedule.takeRejections()).extracting(RejectedRecord::reason).containsExactly("bad");
        assertThat(schedule.firstUnfinished(PARTITION)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aStopLeavesItsOffsetUnfinished() {
        add("a");
        assertThatThrownBy(() -> finish(schedule.take(0), new WriteOutcome(Verdict.STOP, "No.")))
                .hasMessage("No. It stopped at topic t, partition 0, offset 0.");
        assertThat(schedule.firstUnfinished(PARTITION)).isZero();
    }

    @Test
    void sendsNothingMoreOfARevokedPartition() {
        add("a");
        WorkBatch flying = schedule.take(0);
        add("a", "b");
        schedule.revoke(PARTITION);
        assertThat(schedule.fliesRevokedWork()).isTrue();
        finish(flying, RETRY);
        assertThat(schedule.take(1000)).isNull();
        assertThat(schedule.isIdle()).isTrue();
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
            schedule.add(new RowWrite(
                    new RecordRef(PARTITION, offset++, 0, urgency, null),
                    new Destination("t", "i", null, false, null),
                    ExternalVersion.NONE,
                    null,
                    new DocumentAddress("i", id, null),
                    null,
                    null));
        }
    }

    private void finish(WorkBatch job, WriteOutcome outcome) {
        schedule.finish(job, Collections.nCopies(job.entries.size(), outcome), 0);
    }

    private static List<String> ids(WorkBatch job) {
        return job.work().stream().map(work -> ((RowWrite) work).address().id()).toList();
    }
}
