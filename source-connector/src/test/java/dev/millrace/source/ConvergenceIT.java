package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.RandomSql;
import dev.millrace.testbed.TestbedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random SQL of every kind on a real server, while the task runs, lags and crashes. */
class ConvergenceIT {
    private static final long FIRST_SEED = Long.getLong("millrace.seed", 0);
    private static final long SEEDS = Long.getLong("millrace.seeds", 4);
    private static final int ROUNDS = 12;

    @ParameterizedTest
    @MethodSource("dev.millrace.source.mysql.connection.TestServers#kinds")
    void theRecordsAddUpToTheTables(Database.Kind kind) {
        String[] flags = Stream.of(System.getProperty("millrace.flags", "").split("\\s+"))
                .filter(flag -> !flag.isEmpty())
                .toArray(String[]::new);
        try (Database database = Database.start(kind, flags)) {
            for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
                List<String> history = new ArrayList<>();
                try (Mirror mirror = new Mirror(database, "seed_" + seed)) {
                    play(database, mirror, new Random(seed * 0x9E3779B97F4A7C15L), history);
                } catch (RuntimeException e) {
                    throw new AssertionError("seed " + seed + ", after\n" + String.join("\n", history), e);
                }
                assertThat(history)
                        .as("scripts that the server took")
                        .filteredOn(step -> step.startsWith("ran"))
                        .hasSizeGreaterThan(ROUNDS);
            }
        }
    }

    private static void play(Database database, Mirror mirror, Random random, List<String> history) {
        RandomSql sql = new RandomSql(random);
        RandomSql.TABLES.forEach(table -> mirror.sql("CREATE TABLE " + table + RandomSql.COLUMNS));
        mirror.start();
        mirror.catchUp();
        mirror.storeOffset();
        for (int round = 0; round < ROUNDS; round++) {
            boolean keepsUp = random.nextBoolean();
            if (random.nextInt(4) == 0) {
                history.add("stop");
                mirror.close();
            }
            for (int step = random.nextInt(12); step >= 0; step--) {
                history.add(attempt(mirror, sql.next()));
                if (keepsUp && mirror.isRunning() && mirror.poll() && random.nextBoolean()) {
                    mirror.storeOffset();
                }
            }
            if (!mirror.isRunning() || random.nextInt(4) == 0) {
                history.add("restart");
                mirror.start();
            }
            for (String table : RandomSql.TABLES) {
                mirror.expect(table, () -> Documents.inTable(database, mirror.name(), table));
            }
            history.add("equal");
            if (random.nextInt(4) > 0) {
                mirror.storeOffset();
            }
        }
    }

    private static String attempt(Mirror mirror, String script) {
        try {
            mirror.sql(script);
            return "ran " + script;
        } catch (TestbedException e) {
            return "refused " + script;
        }
    }
}
