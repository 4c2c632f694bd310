package dev.millrace.sink.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.mapping.DocumentShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random changes and truncates, through faults, overlapping requests and crashes. The index must equal the table. */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("millrace.seeds", 400);
    private static final int PARTITIONS = 3;
    private static final int KEYS = 9;

    enum Layout {
        BY_KEY,
        SHARED_INDEX,
        ROUTED_BY_VALUE,
        INDEX_BY_VALUE
    }

    @ParameterizedTest
    @EnumSource
    void theIndexConverges(Layout layout) {
        for (int seed = 0; seed < SEEDS; seed++) {
            World world = new World(layout, new Random(seed));
            world.run();
            assertThat(world.store.documents.values().stream().map(SimulationTest::describe))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(world.table.values().stream()
                            .map(SimulationTest::describe)
                            .toList());
            assertThat(world.scheduler.flowingBytes()).as("seed %d", seed).isZero();
        }
    }

    private static String describe(RowWrite write) {
        return write.address() + " at " + write.version().number();
    }

    private static final class World {
        final Map<Integer, RowWrite> table = new HashMap<>();
        final ModelStore store;
        WriteScheduler scheduler;

        private final Layout layout;
        private final Random random;
        private final Destination destination;
        private final List<List<IndexWork>> log = IntStream.range(0, PARTITIONS)
                .<List<IndexWork>>mapToObj(i -> new ArrayList<>())
                .toList();
        private final List<WorkBatch> taken = new ArrayList<>();
        private final int[] committed = new int[PARTITIONS];
        private int[] read;
        private BulkWriter writer;
        private long seq;
        private long now;

        World(Layout layout, Random random) {
            this.layout = layout;
            this.random = random;
            destination = new Destination("t", "i*", null, layout == Layout.SHARED_INDEX, null);
            store = new ModelStore(random);
            store.meanwhile = () -> {
                if (random.nextInt(3) == 0) {
                    step();
                }
            };
            restart();
        }

        void run() {
            for (int i = 0; i < 150; i++) {
                change();
                IntStream.range(0, random.nextInt(8)).forEach(unused -> step());
                switch (random.nextInt(40)) {
                    case 0 -> restart();
                    case 1, 2 -> store.forgetDeletes();
                    case 3, 4, 5 -> store.landLateRequests();
                    case 6, 7, 8, 9 -> commit();
                    default -> {}
                }
            }
            for (int steps = 0; !commit(); steps++) {
                assertThat(steps).as("steps to the end").isLessThan(100_000);
                step();
            }
            store.landLateRequests();
        }

        private void change() {
            seq++;
            int key = random.nextInt(KEYS);
            int choice = random.nextInt(30);
            if (choice == 0) {
                table.clear();
                for (int p = 0; p < PARTITIONS; p++) {
                    log.get(p).add(new IndexSweep(recordRef(p), destination, List.of(new IndexSweep.Span(p, p, seq))));
                }
                return;
            }
            boolean moves = layout == Layout.ROUTED_BY_VALUE || layout == Layout.INDEX_BY_VALUE;
            RowWrite old = table.remove(key);
            DocumentAddress formerly = moves && old != null && random.nextBoolean() ? old.address() : null;
            boolean deletes = choice < 8;
            RowWrite write = new RowWrite(
                    recordRef(key % PARTITIONS),
                    destination,
                    new ExternalVersion(ExternalVersion.Rule.LOWER, seq),
                    deletes ? null : new SinkDocument(new byte[random.nextInt(300)], DocumentShape.UNKNOWN, seq, null),
                    deletes && moves ? formerly : address(key),
                    moves ? "row " + key : null,
                    formerly,
                    null);
            if (!deletes) {
                table.put(key, write);
            }
            log.get(key % PARTITIONS).add(write);
        }

        private DocumentAddress address(int key) {
            String value = Integer.toString(random.nextInt(4));
            return new DocumentAddress(
                    layout == Layout.INDEX_BY_VALUE ? "i" + value : "i",
                    Integer.toString(key),
                    layout == Layout.ROUTED_BY_VALUE ? value : null);
        }

        private void step() {
            now += random.nextInt(5);
            int partition = random.nextInt(PARTITIONS);
            if (read[partition] < log.get(partition).size()) {
                scheduler.add(log.get(partition).get(read[partition]++));
            }
            WorkBatch next = random.nextBoolean() ? scheduler.take(now) : null;
            if (next != null) {
                taken.add(next);
            }
            if (!taken.isEmpty() && random.nextBoolean()) {
                WorkBatch job = taken.remove(random.nextInt(taken.size()));
                scheduler.finish(job, writer.run(job, WriteFence.UNFENCED), now);
            }
        }

        /** Whether all is committed. */
        private boolean commit() {
            for (int p = 0; p < PARTITIONS; p++) {
                committed[p] = (int) Math.min(read[p], scheduler.firstUnfinished(new TopicPartition("t", p)));
            }
            return IntStream.range(0, PARTITIONS)
                    .allMatch(p -> committed[p] == log.get(p).size());
        }

        private void restart() {
            SinkMetrics metrics = new SinkMetrics();
            scheduler = new WriteScheduler(
                    new BulkSettings(1 + random.nextInt(6), 2500, 3, 10_000, 5, 2, 20), false, metrics, random);
            writer = new BulkWriter(store, metrics, random.nextInt(2 * KEYS));
            taken.clear();
            read = committed.clone();
        }

        private RecordRef recordRef(int partition) {
            return new RecordRef(
                    new TopicPartition("t", partition), log.get(partition).size());
        }
    }
}
