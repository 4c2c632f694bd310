package dev.millrace.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulationTest {
    private static final long SCHEDULES = Long.getLong("millrace.schedules", 1_500);
    private static final long BLOCK = 50;

    @Test
    void theIndexConvergesInEverySchedule() {
        assertThat(firstDivergence(Flaw.NONE, SCHEDULES)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void itDivergesWithoutAnyOneRule(Flaw flaw) {
        // The rarest flaw shows in about one schedule of 2,000, and the search ends at the first.
        assertThat(firstDivergence(flaw, 10 * SCHEDULES)).get().asString().contains("and its index");
    }

    /** It goes block by block, because a parallel search of all seeds works on late ones long after an early one has failed. */
    private static Optional<String> firstDivergence(Flaw flaw, long schedules) {
        return LongStream.iterate(0, from -> from < schedules, from -> from + BLOCK)
                .mapToObj(from -> firstDivergence(flaw, from, Math.min(from + BLOCK, schedules)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<String> firstDivergence(Flaw flaw, long from, long to) {
        return LongStream.range(from, to)
                .parallel()
                .mapToObj(seed -> run(seed, flaw).map(fault -> "seed " + seed + ": " + fault))
                .filter(Optional::isPresent)
                .map(Optional::get)
                .findFirst();
    }

    private static Optional<String> run(long seed, Flaw flaw) {
        try {
            return new Simulation(seed * 0x9E3779B97F4A7C15L, flaw).run();
        } catch (Exception | AssertionError e) {
            throw new AssertionError("seed " + seed, e);
        }
    }
}
