package dev.millrace.source.binlog.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.WriteActivity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RestoreDetectorTest {
    private static final TableId TABLE = new TableId("shop", "orders");
    private static final TableId OTHER = new TableId("shop", "items");
    private static final long SAMPLE_MILLIS = 5_000;
    private static final long SAMPLES_IN_WATCH = RestoreDetector.WATCH_MILLIS / SAMPLE_MILLIS;

    private final Map<TableId, Long> stored = new HashMap<>(Map.of(TABLE, 100L));
    private final List<TableId> passes = new ArrayList<>();
    private RestoreDetector detector = newDetector();
    private long millis;
    private int commits;

    @Test
    void aLoggedStatementExplainsATimeUpToItsOwnEndOnly() {
        sample(200);
        detector.afterStatement(TABLE, 200L, 200);
        sample(200);
        sample(200);
        assertThat(passes).isEmpty();

        detector.afterStatement(TABLE, 400L, 300);
        sample(400);
        sample(400);
        assertThat(passes).hasSize(1);
    }

    @Test
    void theTimesOfAnotherServerCostNoPass() {
        detector.open(Map.of(TABLE, 200L), false);
        sample(200);
        sample(200);

        assertThat(passes).isEmpty();
    }

    @Test
    void aRestoreIsFollowedForAsLongAsRowsArriveAndThenForgotten() {
        sample(200);
        sample(200);
        for (int i = 0; i < 2 * SAMPLES_IN_WATCH; i++) {
            commits++;
            sample(200);
        }
        assertThat(passes).hasSize(1 + commits);

        for (int i = 0; i < SAMPLES_IN_WATCH; i++) {
            sample(200);
        }
        assertThat(passes).hasSize(1 + commits);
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

        assertThat(passes).hasSize(4);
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

        assertThat(passes).hasSize(2);
    }

    @Test
    void aTableThatIsAlteredRightAfterItsRestoreIsReadWithTheOtherRestoredTables() {
        stored.put(OTHER, 100L);
        detector.afterStatement(OTHER, 210L, 210);
        for (int i = 0; i < 4; i++) {
            sample(Map.of(TABLE, 200L, OTHER, 210L));
        }
        assertThat(passes).containsExactly(TABLE, OTHER);
    }

    @Test
    void anAlterWellBeforeOrAfterAnotherTablesRestoreCostsNoPass() {
        stored.put(OTHER, 100L);
        detector.afterStatement(OTHER, 150L, 150);
        sample(Map.of(TABLE, 100L, OTHER, 150L));
        sample(Map.of(TABLE, 200L, OTHER, 150L));
        sample(Map.of(TABLE, 200L, OTHER, 150L));
        detector.afterStatement(OTHER, 250L, 250);
        sample(Map.of(TABLE, 200L, OTHER, 250L));
        sample(Map.of(TABLE, 200L, OTHER, 250L));
        assertThat(passes).containsExactly(TABLE);
    }

    private RestoreDetector newDetector() {
        Consumer<BinlogItem> out = item -> {
            if (item instanceof BinlogItem.StaleTable stale) {
                passes.add(stale.tableId());
            }
        };
        return new RestoreDetector(stored, out, () -> millis);
    }

    private void sample(long created) {
        sample(Map.of(TABLE, created));
    }

    private void sample(Map<TableId, Long> created) {
        millis += SAMPLE_MILLIS;
        detector.compare(created, Map.of(TABLE, new WriteActivity("" + commits, false, 0)), table -> true);
    }
}
