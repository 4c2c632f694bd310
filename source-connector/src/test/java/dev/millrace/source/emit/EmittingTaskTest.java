package dev.millrace.source.emit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmittingTaskTest {
    private static final Map<String, String> PARTITION = Map.of("server", "p");

    private final AtomicLong nanos = new AtomicLong();
    private final Map<Map<String, ?>, Map<String, Object>> stored = new HashMap<>();
    private final List<Map<String, Object>> beginnings = new ArrayList<>();
    private SourceWorker worker = SourceWorker.of(Map.of());
    private final EmittingTask task = new EmittingTask(nanos::get, context -> worker) {
        @Override
        protected Run begin(Map<String, String> settings, OffsetStorageReader offsets) {
            offsets.offset(PARTITION);
            beginnings.add(offsets.offset(PARTITION));
            return new Endless();
        }
    };

    private int askedFor;

    @BeforeEach
    void start() throws InterruptedException {
        stored.put(PARTITION, at(1));
        task.initialize(new Context());
        task.start(Map.of());
        task.poll();
    }

    @AfterEach
    void stop() {
        task.stop();
    }

    @Test
    void goesBackToWhatWasStoredBeforeAStall() throws InterruptedException {
        commitInTheBackground(at(2));
        task.poll();
        nanos.addAndGet(Duration.ofSeconds(5).toNanos());
        commitInTheBackground(at(3));

        assertThat(task.poll()).singleElement().satisfies(heartbeat -> {
            assertThat(heartbeat.value()).isNull();
            assertThat(heartbeat.sourceOffset()).isEqualTo(at(2));
        });
        for (int seconds = 3; seconds < worker.timeToRejoin().toSeconds() + 3; seconds += 3) {
            assertThat(beginnings).hasSize(1);
            nanos.addAndGet(Duration.ofSeconds(3).toNanos());
            assertThat(task.poll()).isNull();
        }
        assertThat(beginnings).containsExactly(at(1), at(2));
        assertThat(task.poll()).map(SourceRecord::value).containsExactly("row");
    }

    @Test
    void goesBackToWhereItsRunBeganIfNothingWasStoredBeforeAStall() throws InterruptedException {
        task.stop();
        stored.clear();
        beginnings.clear();
        task.start(Map.of());
        nanos.addAndGet(Duration.ofSeconds(5).toNanos());

        assertThat(task.poll()).map(SourceRecord::sourceOffset).singleElement().isEqualTo(at(0));
        while (beginnings.size() < 2) {
            nanos.addAndGet(Duration.ofSeconds(3).toNanos());
            task.poll();
        }
        assertThat(beginnings).containsExactly(null, at(0));
    }

    @Test
    void goesOnAfterAShortPause() throws InterruptedException {
        nanos.addAndGet(Duration.ofSeconds(3).toNanos());

        assertThat(task.poll()).map(SourceRecord::value).containsExactly("row");
    }

    @Test
    void repeatsNothingInExactlyOnceMode() throws InterruptedException {
        restartOn(SourceWorker.of(Map.of("exactly.once.source.support", "Enabled")));
        nanos.addAndGet(Duration.ofMinutes(1).toNanos());

        assertThat(task.poll()).map(SourceRecord::value).containsExactly("row");
    }

    @Test
    void pollsInSlicesOnlyIfAPollIsKnownToBeNoTransaction() throws InterruptedException {
        assertThat(askedFor).isLessThan(5_000);

        restartOn(SourceWorker.of(Map.of("exactly.once.source.support", "enabled")));
        assertThat(askedFor).isEqualTo(Integer.MAX_VALUE);

        restartOn(SourceWorker.of(new Context()));
        assertThat(askedFor).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void fencesOnDefaultTimingsWhereTheRuntimeHidesTheWorker() throws InterruptedException {
        restartOn(SourceWorker.of(new Context()));
        nanos.addAndGet(Duration.ofSeconds(4).toNanos());

        assertThat(task.poll()).map(SourceRecord::sourceOffset).singleElement().isEqualTo(at(1));
        assertThat(worker.timeToRejoin()).hasSeconds(20);
    }

    @ParameterizedTest
    @CsvSource({
        "10000, 3000, 4000, 20000",
        "3000, 500, 2000, 6000",
        "60000, 3000, 54000, 120000",
        "6000, 4000, 1000, 12000"
    })
    void takesItsTimingsFromTheWorkersSession(int session, int heartbeat, long stall, long rejoin)
            throws InterruptedException {
        restartOn(SourceWorker.of(Map.of("session.timeout.ms", session, "heartbeat.interval.ms", heartbeat)));

        nanos.addAndGet(Duration.ofMillis(stall - 1).toNanos());
        assertThat(task.poll()).map(SourceRecord::value).containsExactly("row");
        nanos.addAndGet(Duration.ofMillis(stall).toNanos());
        assertThat(task.poll()).map(SourceRecord::sourceOffset).singleElement().isEqualTo(at(1));
        assertThat(worker.timeToRejoin()).hasMillis(rejoin);
    }

    private void restartOn(SourceWorker other) throws InterruptedException {
        task.stop();
        worker = other;
        task.start(Map.of());
        task.poll();
    }

    private void commitInTheBackground(Map<String, Object> offset) {
        stored.put(PARTITION, offset);
        CompletableFuture.runAsync(task::commit, work -> new Thread(work).start())
                .join();
    }

    private static Map<String, Object> at(long position) {
        return Map.of("pos", position);
    }

    private final class Endless implements EmittingTask.Run {
        @Override
        public EmitSettings settings() {
            return new EmitSettings("p", true, true, 1, 1 << 20, 1 << 20, ErrorTolerance.of(Map.of(), 0));
        }

        @Override
        public List<SourceRecord> poll(int mostChanges) {
            askedFor = mostChanges;
            return List.of(new SourceRecord(PARTITION, at(9), "t", null, "row"));
        }

        @Override
        public Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
            return Map.of(PARTITION, at(0));
        }

        @Override
        public void close() {}
    }

    private final class Context implements SourceTaskContext, OffsetStorageReader {
        @Override
        public Map<String, String> configs() {
            return Map.of();
        }

        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public <T> Map<String, Object> offset(Map<String, T> partition) {
            return stored.get(partition);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
            partitions.forEach(partition -> found.put(partition, stored.get(partition)));
            return found;
        }
    }
}
