package dev.millrace.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.verify.SuspectRecheck.Observation;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The real ledger and recheck, against a table under writes and a pipeline that lags and stalls. */
class ModelTest {
    private static final int SEEDS = 400;

    @Test
    void findsExactlyWhatWasPlanted() {
        for (long seed = 0; seed < SEEDS; seed++) {
            World world = new World(seed, true);
            assertThat(world.verify()).as("seed %d", seed).isEqualTo(world.planted);
        }
    }

    @Test
    void raisesFalseAlarmsIfItDoesNotWait() {
        assertThat(LongStream.range(0, SEEDS).mapToObj(seed -> new World(seed, false)))
                .anyMatch(world -> !world.verify().equals(world.planted));
    }

    @Test
    void reportsChangesThatAStoppedPipelineOwes() {
        World world = new World(1, true);
        world.stopped = true;
        world.write(World.COLD, 99);
        assertThat(world.verify()).containsAll(world.planted).contains("stale " + World.COLD);
        assertThat(world.doubt).isEqualTo("stopped");
    }

    private record Version(@Nullable Integer value, long number, boolean byPipeline) {}

    private record Change(int id, @Nullable Integer value, long seq) {}

    private static final class World implements SuspectRecheck.Observer {
        /** The rows below get no writes, so differences are planted there. */
        static final int COLD = 30;

        static final int ROWS = 90;
        static final int COUNTER = 40;
        static final int TOGGLE = 41;

        final Set<String> planted = new TreeSet<>();
        final Map<Integer, Integer> table = new HashMap<>();
        final Map<Integer, Version> index = new HashMap<>();
        final Deque<Change> underWay = new ArrayDeque<>();
        final Random random;
        final boolean waits;
        final int writesPerHundredTicks;
        boolean stopped;
        int stalledFor;
        long seq = 1000;

        @Nullable
        String doubt;

        World(long seed, boolean waits) {
            random = new Random(seed);
            this.waits = waits;
            writesPerHundredTicks = random.nextInt(60);
            for (int id = 0; id < ROWS; id++) {
                table.put(id, 0);
                index.put(id, new Version(0, id, true));
            }
            for (int id = 0; id < COLD; id++) {
                plant(id);
            }
            for (int i = 0; i < 200; i++) {
                tick();
            }
        }

        Set<String> verify() {
            DifferenceCodec codec = new DifferenceCodec();
            DocumentHasher hashes = new DocumentHasher();
            List<Difference> rows = new ArrayList<>();
            List<Difference> documents = new ArrayList<>();
            try (HashMatcher<Difference> matcher = new HashMatcher<>(codec)) {
                index.forEach((id, held) -> matcher.addRight(
                        hash(hashes, id, held.value()),
                        Difference.ofDocument(DifferenceKind.STRAY, "t", address(id), held.number())));
                for (int id = 0; id < ROWS; id++) {
                    tick();
                    if (table.containsKey(id)) {
                        matcher.addLeft(hash(hashes, id, table.get(id)), Difference.missing("t", "" + id, address(id)));
                    }
                }
                matcher.match((left, right) -> left != right, rows::add, documents::add);
            }
            Set<String> found = new TreeSet<>();
            try (SuspectRecheck recheck = new SuspectRecheck(this, tables -> watch(), codec)) {
                doubt = recheck.run(
                        rows,
                        documents,
                        one -> assertThat(found.add(
                                        one.kind() + " " + one.address().id()))
                                .isTrue());
            }
            return found;
        }

        @Override
        public List<Observation> look(List<Difference> suspects) {
            Map<Integer, Integer> rows = new HashMap<>(table);
            for (int ticks = random.nextInt(6); ticks > 0; ticks--) {
                tick();
            }
            return suspects.stream().map(suspect -> look(suspect, rows)).toList();
        }

        void write(int id, @Nullable Integer value) {
            table.compute(id, (unused, old) -> value);
            underWay.add(new Change(id, value, seq++));
        }

        private Observation look(Difference suspect, Map<Integer, Integer> rows) {
            DocumentAddress at = suspect.address();
            Integer row = rows.get(Integer.valueOf(at.id()));
            Version held = index.get(Integer.valueOf(at.id()));
            if (!suspect.kind().hasRow()) {
                return held == null
                        ? Observation.GONE
                        : new Observation(
                                Difference.ofDocument(DifferenceKind.STRAY, "t", at, held.number()),
                                0,
                                held.byPipeline(),
                                null);
            } else if (row == null) {
                return Observation.GONE;
            } else if (held == null) {
                return new Observation(Difference.missing("t", suspect.key(), at), row, true, null);
            }
            Difference stale =
                    new Difference(DifferenceKind.STALE, "t", suspect.key(), at, held.number(), List.of("a"));
            return new Observation(row.equals(held.value()) ? null : stale, row, held.byPipeline(), at);
        }

        private SuspectRecheck.Watch watch() {
            long mark = seq;
            return new SuspectRecheck.Watch() {
                @Override
                public boolean hasCaughtUp() {
                    return !waits || underWay.isEmpty() || underWay.element().seq() >= mark;
                }

                @Override
                public @Nullable String doubt() {
                    return stopped ? "stopped" : null;
                }

                @Override
                public void noteProgress() {}

                @Override
                public void pause() {
                    for (int i = 0; i < 10; i++) {
                        tick();
                    }
                }
            };
        }

        private void plant(int id) {
            switch (random.nextInt(12)) {
                case 0 -> table.put(id, 7);
                case 1 -> table.remove(id);
                case 2 -> index.remove(id);
                case 3 -> index.put(id, new Version(7, id + 1, false));
                default -> {
                    return;
                }
            }
            planted.add((!table.containsKey(id) ? "stray " : index.containsKey(id) ? "stale " : "missing ") + id);
        }

        private void tick() {
            if (random.nextInt(100) < writesPerHundredTicks) {
                int id = TOGGLE + 1 + random.nextInt(ROWS - TOGGLE - 1);
                switch (random.nextInt(4)) {
                    case 0 -> write(COUNTER, table.getOrDefault(COUNTER, 0) + 1);
                    case 1 -> write(TOGGLE, 1 - table.getOrDefault(TOGGLE, 0));
                    case 2 -> write(id, table.containsKey(id) ? null : Integer.valueOf(0));
                    default -> write(id, random.nextInt(3));
                }
            }
            stalledFor = stalledFor > 0 ? stalledFor - 1 : random.nextInt(150) == 0 ? random.nextInt(200) : 0;
            for (int i = 0; i < 2 && !stopped && stalledFor == 0 && !underWay.isEmpty(); i++) {
                Change change = underWay.remove();
                index.compute(
                        change.id(),
                        (id, old) -> change.value() == null ? null : new Version(change.value(), change.seq(), true));
            }
        }

        private static long hash(DocumentHasher hashes, int id, @Nullable Integer value) {
            return hashes.of(new DocumentAddress("t", "" + id, "" + value));
        }

        private static DocumentAddress address(int id) {
            return new DocumentAddress("t", "" + id, null);
        }
    }
}
