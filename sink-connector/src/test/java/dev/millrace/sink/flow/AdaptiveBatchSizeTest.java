package dev.millrace.sink.flow;

import static dev.millrace.sink.flow.Urgency.FRESH;
import static dev.millrace.sink.flow.Urgency.LATE;
import static dev.millrace.sink.flow.Urgency.LOADED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdaptiveBatchSizeTest {
    private static final List<Integer> FULL = List.of(3000, 4);
    private static final List<Integer> SHORT = List.of(500, 2);

    private final AdaptiveBatchSize batchSizes =
            new AdaptiveBatchSize(new BulkSettings(3000, 1 << 20, 4, 1 << 20, 20, 100, 1000));

    @Test
    void shortensOnlyWhileFreshChangesComeBesideALoad() {
        assertThat(after(100_000, LOADED)).isEqualTo(FULL);
        assertThat(after(1, FRESH)).isEqualTo(SHORT);
        assertThat(after(10_000, LOADED)).isEqualTo(FULL);
        assertThat(after(100_000, FRESH)).isEqualTo(FULL);
        assertThat(after(4000, LOADED)).isEqualTo(SHORT);
    }

    @Test
    void lengthensAsSoonAsChangesFallBehind() {
        after(5000, LOADED);
        assertThat(after(1000, Urgency.of(false, 1500))).isEqualTo(SHORT);
        assertThat(after(1, Urgency.of(false, 2500))).isEqualTo(List.of(1000, 4));
        assertThat(after(30_000, LATE)).isEqualTo(FULL);
    }

    @Test
    void takesAFewRowsThatWereReadAgainForNoLoad() {
        for (int round = 0; round < 100; round++) {
            after(950, FRESH);
            assertThat(after(50, LOADED)).isEqualTo(FULL);
        }
    }

    private List<Integer> after(int records, Urgency urgency) {
        Collections.nCopies(records, urgency).forEach(batchSizes::note);
        return List.of(batchSizes.batchSize(), batchSizes.inFlight());
    }
}
