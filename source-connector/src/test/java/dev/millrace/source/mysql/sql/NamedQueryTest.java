package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedQueryTest {
    private static final List<String> NO_PARAMETERS = List.of(
            "':a'",
            "'it''s :a ?'",
            "'\\' :a'",
            "\":a;\"",
            "`:a`",
            "/* :a ; ) */",
            "-- :a\n",
            "# ' :a\r\n",
            "@x := 1",
            "t.limit",
            "(SELECT 1 LIMIT 1)",
            "'12:30'",
            "+");

    @Test
    void findsExactlyTheParametersOutsideQuotesAndComments() {
        for (int seed = 0; seed < 2_000; seed++) {
            Random random = new Random(seed);
            StringBuilder given = new StringBuilder("select");
            StringBuilder wanted = new StringBuilder("select");
            List<String> names = new ArrayList<>();
            for (int i = random.nextInt(12); i > 0; i--) {
                String other = NO_PARAMETERS.get(random.nextInt(NO_PARAMETERS.size()));
                String name = random.nextBoolean() ? "limit" : "Name_" + i;
                boolean isParameter = random.nextInt(3) == 0;
                given.append(' ').append(isParameter ? ":" + name : other);
                wanted.append(' ').append(isParameter ? "?" : other);
                names.addAll(isParameter ? List.of(name) : List.of());
            }

            assertThat(NamedQuery.parse(given + (random.nextBoolean() ? " ;; -- done\r\n" : "")))
                    .as("seed %d", seed)
                    .isEqualTo(new NamedQuery(wanted.toString().strip(), names));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "DELETE FROM t | SELECT or WITH",
                "SELECT 1; DROP TABLE t | one statement",
                "SELECT 1) x, (SELECT 2 | parentheses",
                "SELECT (1 | parentheses",
                "SELECT 'a | not closed",
                "SELECT * FROM t WHERE a > ? | :name",
                "SELECT * FROM t limit :size OFFSET :offset | LIMIT"
            })
    void refusesWhatIsNotOneWholeQuery(String sql, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NamedQuery.parse(sql))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a, MAX(u) FROM t WHERE u > :Last group by a                     | true
            SELECT a, SUM(n) OVER (PARTITION BY a) FROM t WHERE u > :last          | true
            SELECT a, MAX(u) FROM t WHERE a <> :other GROUP BY a HAVING MAX(u) > :last | false
            SELECT a, SUM(n) OVER () FROM t                                        | false
            SELECT 'GROUP' FROM t WHERE u > :last AND a <> 'GROUP BY' -- OVER      | false
            """)
    void knowsWhetherAParameterMayCutGroupsShort(String sql, boolean cuts) {
        assertThat(NamedQuery.parse(sql).cutsGroupsBy("last")).isEqualTo(cuts);
    }
}
