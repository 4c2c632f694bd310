package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.source.select.RandomSelects;
import dev.millrace.testbed.Documents;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomSelectsIT extends WithEachDatabase {
    private static final int STATEMENTS = 25;

    static LongStream seeds() {
        long first = Long.getLong("millrace.seed", 1);
        return LongStream.range(first, first + Long.getLong("millrace.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theDocumentsEqualTheResultThroughWritesCascadesDdlAndKills(long seed) {
        Random random = new Random(seed);
        RandomSelects selects = new RandomSelects(random);
        Map<String, String> statements = new TreeMap<>();
        try (Mirror mirror = new Mirror(database, "random" + seed)) {
            mirror.sql(RandomSelects.TABLES + selects.writes(120));
            mirror.settings.put("table.include.list", mirror.name() + "\\.fence");
            for (int i = 0; i < STATEMENTS; i++) {
                statements.put("doc" + i, selects.statement());
            }
            statements.forEach(mirror::select);
            mirror.start();
            for (int round = 0; round < 30; round++) {
                mirror.sql(
                        selects.writes(1 + random.nextInt(3)) + (random.nextInt(10) == 0 ? selects.migration() : ""));
                if (random.nextInt(8) == 0) {
                    mirror.poll();
                    mirror.storeOffset();
                    mirror.sql(selects.writes(2));
                    mirror.start();
                }
                mirror.expectAll(statements.keySet(), name -> resultOf(mirror, statements.get(name)));
            }
            assertThat(mirror.troubles()).isEmpty();
        }
    }

    private static Documents resultOf(Mirror mirror, String statement) {
        return Documents.selected(
                database,
                "USE %s; SELECT IFNULL(id, ''), JSON_OBJECT('id', id, 'p', p, 'q', q) FROM (%s) result"
                        .formatted(mirror.name(), statement));
    }
}
