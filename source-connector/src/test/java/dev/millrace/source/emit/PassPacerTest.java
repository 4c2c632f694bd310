package dev.millrace.source.emit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.SweepCause.OffsetRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Passes and sinks in a model's time, which moves in steps of 10 ms. */
class PassPacerTest {
    private static final int STEP_MILLIS = 10;
    private static final int SOURCE_ROWS_PER_STEP = 2_500;

    private final List<Sink> sinks = new ArrayList<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private long now = -1_000_000;
    private PassPacer pacer = new PassPacer(400, () -> now);
    private String topicSuffix = "";
    private long longestSilence;

    @ParameterizedTest
    @CsvSource({
        // rows a second, the delay of an answer, the commit interval, the longest wait in the queue
        "25000, 50, 100, 700",
        "150000, 20, 100, 700",
        "500, 50, 100, 700",
        "25000, 1000, 100, 1000",
        "25000, 50, 1000, 2000"
    })
    void aPassKeepsTheSinkBusyAndItsQueueShort(int rate, int delay, int commitInterval, int longestWait) {
        Sink sink = new Sink(rate, delay, commitInterval, "a");

        long millis = pass(300L * rate, "a");

        assertThat(sink.longestQueueMillis).isLessThan(longestWait);
        assertThat(millis).isBetween(299_000L, 375_000L);
    }

    @Test
    void theQueueStaysShortWhileTheSinksRateDrifts() {
        Random random = new Random(1);
        Sink sink = new Sink(25_000, 50, 100, "a");
        for (int turn = 0; turn < 200; turn++) {
            sink.rate = Math.max(2_000, Math.min(200_000, (int) (sink.rate * (0.6 + random.nextDouble()))));
            pass(2L * sink.rate, "a");
        }

        assertThat(sink.longestQueueMillis).isLessThan(1_200);
    }

    @Test
    void aLaterPassDoesNotGoAtTheRateOfOneWhoseRowsWereSkipped() {
        Sink sink = new Sink(200_000, 20, 100, "a");
        pass(1_000_000, "a");
        step(pacer::isIdle);
        sink.rate = 5_000;

        pass(50_000, "a");

        assertThat(sink.longestQueueMillis).isLessThan(700);
    }

    @Test
    void manyTablesShareOneWindow() {
        String[] topics = new String[100];
        Arrays.setAll(topics, i -> "t" + i);
        Sink sink = new Sink(25_000, 50, 100, topics);

        long millis = pass(5_000, topics);

        assertThat(sink.longestQueueMillis).isLessThan(1_000);
        assertThat(millis).isLessThan(25_000);
    }

    @Test
    void aTopicThatATransformRenamesIsPacedToo() {
        topicSuffix = ".renamed";
        Sink sink = new Sink(25_000, 50, 100, "a");

        pass(500_000, "a");

        assertThat(sink.longestQueueMillis).isLessThan(700);
    }

    @Test
    void aPassFollowsTheSlowestOfItsOwnSinks() {
        new Sink(100_000, 50, 100, "a", "b");
        Sink slow = new Sink(1_000, 50, 100, "a");

        assertThat(pass(20_000, "a")).isGreaterThan(19_000);
        assertThat(slow.longestQueueMillis).isLessThan(700);
        assertThat(pass(500_000, "b")).isLessThan(8_000);
    }

    @Test
    void withoutASinkAPassGoesAtTheSourcesRate() {
        assertThat(pass(1_000_000, "a")).isLessThan(4_200);
    }

    @Test
    void aLagOfZeroTurnsPacingOff() {
        pacer = new PassPacer(0, () -> now);
        new Sink(1_000, 50, 100, "a");

        assertThat(pass(1_000_000, "a")).isEqualTo(4_000);
    }

    @Test
    void aSinkThatStandsStillDelaysOnlyOnePassAndIsFollowedOnceItMoves() {
        Sink sink = new Sink(0, 50, 100, "a");

        assertThat(pass(1_000_000, "a")).isBetween(10_000L, 25_000L);
        assertThat(longestSilence).isLessThanOrEqualTo(2_000);
        now += 60_000;
        assertThat(pass(1_000_000, "a")).isLessThan(4_200);

        sink.rate = 25_000;
        step(() -> sink.queue.isEmpty());
        sink.longestQueueMillis = 0;
        pass(500_000, "a");
        assertThat(sink.longestQueueMillis).isLessThan(700);
    }

    @Test
    void aBlockedIndexDoesNotHoldUpOtherTables() {
        Sink sink = new Sink(25_000, 50, 100, "a", "b");
        sink.blocked = "a";

        assertThat(pass(500_000, "a", "b")).isLessThan(40_000);
        assertThat(sink.longestQueueMillis).isLessThan(1_500);
    }

    /** Sends so many rows of each table, in turns, and returns the time that it took. */
    private long pass(long rows, String... topics) {
        long start = now;
        long sentAt = now;
        Map<String, Long> left = new HashMap<>();
        Deque<String> turns = new ArrayDeque<>(List.of(topics));
        while (!turns.isEmpty()) {
            assertThat(now - start).as("the pass's time").isLessThan(1_000_000);
            for (String topic : List.copyOf(turns)) {
                long wanted = left.getOrDefault(topic, rows);
                int room = pacer.room(topic, (int) Math.min(wanted, SOURCE_ROWS_PER_STEP));
                if (room > 0) {
                    send(topic, room);
                    longestSilence = Math.max(longestSilence, now - sentAt);
                    sentAt = now;
                    left.put(topic, wanted - room);
                    turns.remove(topic);
                    if (wanted > room) {
                        turns.add(topic);
                    }
                    break;
                }
            }
            step();
        }
        return now - start;
    }

    private void send(String topic, int rows) {
        TopicPartition partition = new TopicPartition(topic + topicSuffix, 0);
        long end = ends.merge(partition, (long) rows, Long::sum);
        pacer.sending(topic, rows).accept(Map.of(partition, new OffsetRange(end - rows, end)));
        sinks.forEach(sink -> sink.arrive(partition, rows));
    }

    private void step(BooleanSupplier isDone) {
        while (!isDone.getAsBoolean()) {
            step();
        }
    }

    private void step() {
        now += STEP_MILLIS;
        Map<String, Map<TopicPartition, Long>> commits = new HashMap<>();
        for (Sink sink : sinks) {
            sink.step();
            commits.put("sink" + sinks.indexOf(sink), sink.committed);
        }
        if (now % (3 * STEP_MILLIS) == 0 && !pacer.isIdle()) {
            pacer.observe(ends.keySet(), commits);
        }
    }

    private static final class Records {
        final TopicPartition partition;
        final long answerAt;
        long count;

        Records(TopicPartition partition, long count, long answerAt) {
            this.partition = partition;
            this.count = count;
            this.answerAt = answerAt;
        }
    }

    /** Takes records in the order of their arrival, and answers each after a delay. */
    private final class Sink {
        final Deque<Records> queue = new ArrayDeque<>();
        final Deque<Records> inFlight = new ArrayDeque<>();
        final Map<TopicPartition, Long> answered = new HashMap<>();
        final Map<TopicPartition, Long> committed = new HashMap<>();
        final int delay;
        final int commitInterval;
        int rate;
        String blocked = "";
        long queued;
        long longestQueueMillis;

        Sink(int rate, int delay, int commitInterval, String... topics) {
            this.rate = rate;
            this.delay = delay;
            this.commitInterval = commitInterval;
            List.of(topics).forEach(topic -> answered.put(new TopicPartition(topic + topicSuffix, 0), 0L));
            committed.putAll(answered);
            sinks.add(this);
        }

        void arrive(TopicPartition partition, int rows) {
            if (answered.containsKey(partition) && !partition.topic().equals(blocked)) {
                queue.add(new Records(partition, rows, 0));
                queued += rows;
                longestQueueMillis = Math.max(longestQueueMillis, queued * 1000 / Math.max(1, rate));
            }
        }

        void step() {
            take((long) rate * STEP_MILLIS / 1000);
            while (!inFlight.isEmpty() && inFlight.element().answerAt <= now) {
                Records done = inFlight.remove();
                answered.merge(done.partition, done.count, Long::sum);
            }
            if (now % commitInterval == 0) {
                committed.putAll(answered);
            }
        }

        private void take(long most) {
            for (long left = most; left > 0 && !queue.isEmpty(); ) {
                Records next = queue.element();
                long taken = Math.min(left, next.count);
                inFlight.add(new Records(next.partition, taken, now + delay));
                left -= taken;
                queued -= taken;
                next.count -= taken;
                if (next.count == 0) {
                    queue.remove();
                }
            }
        }
    }
}
