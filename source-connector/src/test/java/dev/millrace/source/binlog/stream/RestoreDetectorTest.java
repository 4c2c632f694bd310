package dev.millrace.source.binlog.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.WriteActivity;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RestoreDetectorTest {
    private static final TableId TABLE = new TableId("shop", "orders");
    private static final long SAMPLE_MILLIS = 5_000;
    private static final long SAMPLES_IN_WATCH = RestoreDetector.WATCH_MILLIS / SAMPLE_MILLIS;

    private final Map<TableId, Long> stored = new HashMap<>(Map.of(TABLE, 100L));
    private RestoreDetector detector = newDetector();
    private long millis;
    private int passes;
    private int commits;

    @Test
    void aLoggedStatementExplainsATimeUpToItsOwnEndOnly() {
        sample(200);
        detector.afterStatement(TABLE, 200L, 200);
        sample(200);
        sample(200);
        assertThat(passes).isZero();

        detector.afterStatement(TABLE, 400L, 300);
        sample(400);
        sample(400);
        assertThat(passes).isOne();
    }

    @Test
    void theTimesOfAnotherServerCostNoPass() {
        detector.open(Map.of(TABLE, 200L), false);
        sample(200);
        sample(200);

        assertThat(passes).isZero();
    }

    @Test
    void aRestoreIsFollowedForAsLongAsRowsArriveAndThenForgotten() {
        sample(200);
        sample(200);
        for (int i = 0; i < 2 * SAMPLES_IN_WATCH; i++) {
            commits++;
            sample(200);
        }
        assertThat(passes).isEqualTo(1 + commits);

        for (int i = 0; i < SAMPLES_IN_WATCH; i++) {
            sample(200);
        }
        assertThat(passes).isEqualTo(1 + commits);
        assertThat(detector.watched()).isEmpty();
        assertThat(stored).containsEntry(TABLE, 200L);
    }

    @Test
    void aRestoredTableThatIsInUseAgainGetsFewPasses() {
        sample(200);
        sample(200);
        for (int i = 0; i < 2 * SAMPLES_IN_WATCH; i++) {
            commits++;
            detector.afterLoggedChange(TABLE);
            sample(200);
        }

        assertThat(passes).isEqualTo(4);
        assertThat(detector.watched()).isEmpty();
    }

    @Test
    void aRestartDuringARestoreTakesItUpAgain() {
        sample(200);
        sample(200);

        detector = newDetector();
        detector.open(Map.of(TABLE, 200L), true);
        sample(200);
        sample(200);

        assertThat(passes).isEqualTo(2);
    }

    private RestoreDetector newDetector() {
        return new RestoreDetector(
                stored, item -> passes += item instanceof BinlogItem.StaleTable ? 1 : 0, () -> millis);
    }

    private void sample(long created) {
        millis += SAMPLE_MILLIS;
        detector.compare(
                Map.of(TABLE, created), Map.of(TABLE, new WriteActivity("" + commits, false, 0)), table -> true);
    }
}
