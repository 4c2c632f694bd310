package dev.millrace.source.poll.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.poll.engine.PageReader.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LookbackWindowTest {
    private static final int LOOKBACK = 10_000;
    private static final int SEEDS = 300;

    private final Map<Integer, Integer> index = new HashMap<>();
    private ModelRows table = new ModelRows(true);
    private LookbackWindow window;
    private int sent;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void missesNoRowThatCommitsWithinTheLookback(boolean isTime) {
        assertThat(IntStream.range(0, SEEDS).filter(seed -> !converges(seed, isTime, LOOKBACK)))
                .as("seeds")
                .isEmpty();
    }

    @Test
    void theModelDoesLoseRowsThatCommitMuchLater() {
        assertThat(IntStream.range(0, SEEDS).filter(seed -> !converges(seed, true, LOOKBACK * 4)))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 10_000})
    void anIdlePollReadsOnlyTheLatestRowsAndSendsNone(int ties) {
        start(7, ties).beginLoad();
        IntStream.range(0, ties).forEach(id -> table.put(id, table.now, 0));
        for (int second = 0; second < 15; second++) {
            poll(5_000);
        }
        table.rowsRead = 0;
        poll(5_000);

        assertThat(table.rowsRead).isEqualTo(7);
        assertThat(sent).isEqualTo(ties);
    }

    @Test
    void rowsBeyondItsMemoryAreSentAgainOnlyOnce() {
        start(0, 0).beginLoad();
        IntStream.range(0, 1_000).forEach(id -> table.put(id, table.now, 0));
        for (int second = 0; second < 60; second++) {
            poll(100);
        }

        assertThat(sent).isBetween(1_001, 2_000);
    }

    @Test
    void aLoadOfOldTiesBeyondItsMemoryLeavesThemToThePass() {
        IntStream.range(0, 5_000).forEach(id -> table.put(id, 1_000, 0));
        start(0, 0).beginLoad();
        for (int second = 0; second < 60; second++) {
            poll(100);
        }
        apply(window.unsentOfPass(table.after(null, 10_000).rows()));

        assertThat(index).hasSize(5_000);
        assertThat(sent).isBetween(5_000, 5_400);
    }

    @ParameterizedTest
    @CsvSource({"3600000, 7", "0, 6000"})
    void aLoadLeavesManyTiesToItsPassUnlessTheyAreRecent(long age, int polled) {
        IntStream.range(0, 6_000).forEach(id -> table.put(id, table.now - age, 0));
        start(7, 10_000).beginLoad();
        poll(5_000);
        assertThat(sent).isEqualTo(polled);

        apply(window.unsentOfPass(table.after(null, 10_000).rows()));
        assertThat(index).hasSize(6_000);
        assertThat(sent).isEqualTo(6_000);
    }

    @Test
    void aPassSendsEveryRowOnceAndPollsKnowWhatItSent() {
        table.put(1, table.now, 1);
        start(5, 0).beginLoad();
        poll(10);
        table.put(1, table.now, 2);
        window.beginPass();
        apply(window.unsentOfPass(table.after(null, 10).rows()));
        poll(10);
        assertThat(sent).isEqualTo(2);

        table.put(1, table.now, 1);
        poll(10);
        assertThat(index).containsEntry(1, 1);

        window.beginPass();
        assertThat(window.unsentOfPass(table.after(null, 10).rows())).hasSize(1);
    }

    @Test
    void noticesThatACounterHasBegunAgain() {
        table = new ModelRows(false);
        IntStream.range(0, 50).forEach(id -> table.put(id, 100 + id, 0));
        start(2, 0).resume(table.fromEnd(2, null));
        poll(10);
        assertThat(window.missesRows()).isFalse();

        table.byId.clear();
        table.put(1, 1, 9);
        poll(10);

        assertThat(index).containsEntry(1, 9);
        assertThat(window.missesRows()).isTrue();
    }

    /** Stamps have whole seconds, some lie far in the future, and the task crashes and stalls at any page. */
    private boolean converges(int seed, boolean isTime, int maxDelay) {
        Random random = new Random(seed);
        table = new ModelRows(isTime);
        index.clear();
        int minRows = random.nextInt(3);
        start(minRows, 0).beginLoad();
        PollCursor stored = window.floor();
        boolean polling = false;
        List<Write> open = new ArrayList<>();
        for (int step = 0; step < 400 || !open.isEmpty(); step++) {
            table.now += random.nextInt(20) == 0 ? random.nextInt(3 * LOOKBACK) : random.nextInt(500);
            if (step < 400) {
                long stamp = table.now - table.now % 1_000 + (isTime && random.nextInt(100) == 0 ? 1L << 40 : 0);
                long delay = random.nextBoolean() ? 0 : random.nextInt(maxDelay - 1_000);
                open.add(new Write(random.nextInt(2 + seed), stamp, random.nextInt(3), table.now + delay));
            }
            open.stream()
                    .filter(write -> write.at <= table.now)
                    .forEach(write -> table.put(write.id, write.stamp, write.value));
            open.removeIf(write -> write.at <= table.now);
            if (random.nextInt(40) == 0) {
                start(minRows, 0).resume(stored);
                polling = false;
            } else if (polling) {
                polling = !apply(window.poll(1 + random.nextInt(30)));
            } else {
                window.beginPoll();
                polling = true;
            }
            stored = random.nextInt(5) == 0 ? window.floor() : stored;
        }
        while (polling) {
            polling = !apply(window.poll(30));
        }
        table.now += LOOKBACK;
        poll(30);
        return index.equals(
                table.byId.values().stream().collect(Collectors.toMap(ModelRows.Row::id, ModelRows.Row::value)));
    }

    private LookbackWindow start(int minRows, int maxRows) {
        window =
                new LookbackWindow(table, new Lookback(LOOKBACK, minRows, new AtomicInteger(maxRows), () -> table.now));
        return window;
    }

    /** A whole poll, after which a second passes. */
    private void poll(int pageRows) {
        window.beginPoll();
        boolean last = false;
        while (!last) {
            last = apply(window.poll(pageRows));
        }
        table.now += 1_000;
    }

    private boolean apply(Step step) {
        apply(step.changes());
        return step.last();
    }

    private void apply(List<KeyedChange> rows) {
        rows.forEach(row ->
                index.put(Integer.valueOf(row.key().toString()), Integer.valueOf(new String(row.after(), UTF_8))));
        sent += rows.size();
    }

    private record Write(int id, long stamp, int value, long at) {}
}
