package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.transforms.value.CelCondition;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LastValueConditionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            t WHERE u > :v                                          | t
            t WHERE a = 1 AND u >= :v GROUP BY a                    | t WHERE a = 1 GROUP BY a
            t where :v < u and a between 1 and 2                    | t where a between 1 and 2
            t WHERE (t.u > :v OR c.u > :v) AND a = ':v'             | t WHERE a = ':v'
            t WHERE (UNIX_TIMESTAMP(GREATEST(u, w)) > :v)           | t
            t WHERE u > DATE_SUB(:v, INTERVAL 1 DAY) AND LEFT(a, 1) | t WHERE LEFT(a, 1)
            t WHERE u > :v OR u IS NULL                             | t WHERE TRUE OR u IS NULL
            t JOIN c ON c.u > :v LEFT JOIN d USING (id)             | t JOIN c ON TRUE LEFT JOIN d USING (id)
            (SELECT * FROM t WHERE u > :v) x                        | (SELECT * FROM t) x
            t GROUP BY a HAVING MAX(u) > :v                         | t GROUP BY a
            """)
    void removesLowerBounds(String given, String left) {
        assertThat(remove("SELECT * FROM " + given))
                .isEqualTo("SELECT * FROM " + left.replace(":v", ":sql_last_value"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT :v FROM t",
                "SELECT u > :v FROM t",
                "SELECT IF(u > :v AND a, 1, 0) FROM t",
                "SELECT * FROM t WHERE u < :v",
                "SELECT * FROM t WHERE u = :v",
                "SELECT * FROM t WHERE NOT (u > :v)",
                "SELECT * FROM t WHERE u BETWEEN :v AND 9",
                "SELECT * FROM t WHERE u > :v AND u < :v + 1000",
                "SELECT CASE WHEN a AND u > :v AND b THEN 1 END FROM t"
            })
    void refusesAnyOtherUse(String sql) {
        assertThatThrownBy(() -> remove(sql)).isInstanceOf(NotImportableException.class);
    }

    /** CEL evaluates random conditions, with each bound taken as met. */
    @Test
    void theConditionKeepsItsMeaning() {
        for (int seed = 0; seed < 200; seed++) {
            String condition = condition(new Random(seed), 3);
            String left = remove("SELECT * FROM t WHERE " + condition).replaceFirst("SELECT \\* FROM t( WHERE)?", "");
            CelCondition before = cel(condition.replace("u > :v", "TRUE"));
            CelCondition after = cel(left.isBlank() ? "TRUE" : left);
            for (int bits = 0; bits < 8; bits++) {
                Map<String, Boolean> row = Map.of("c0", (bits & 1) > 0, "c1", (bits & 2) > 0, "c2", (bits & 4) > 0);
                assertThat(after.matches(row))
                        .as("%s became %s", condition, left)
                        .isEqualTo(before.matches(row));
            }
        }
    }

    private static String condition(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 7)) {
            case 0 -> "u > :v";
            case 1 -> "row.c" + random.nextInt(3);
            case 2 -> "(" + condition(random, depth - 1) + ")";
            default ->
                condition(random, depth - 1) + (random.nextBoolean() ? " AND " : " OR ") + condition(random, depth - 1);
        };
    }

    private static CelCondition cel(String sql) {
        return new CelCondition(
                "true && (" + sql.replace("AND", "&&").replace("OR", "||").replace("TRUE", "true") + ")");
    }

    private static String remove(String sql) {
        return LastValueConditions.removeFrom(sql.replace(":v", ":sql_last_value"));
    }
}
