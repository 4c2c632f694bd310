package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WhereClauseTest {
    private static final List<String> CONDITIONS = List.of(
            "a = 1",
            "p.end BETWEEN 1 AND 2",
            "name <> 'x AND y) ORDER BY'",
            "CASE WHEN a AND b THEN 1 END = 1",
            "EXISTS (SELECT 1 FROM u WHERE u.a = 1 AND u.b = 2 LIMIT 1)",
            "`and` IS NOT NULL",
            "(a + 1) * (b + 1) > 2",
            "NOT (a AND b)");

    @Test
    void findsTheConditionsHoweverTheyAreGrouped() {
        Random random = new Random(22);
        for (int i = 0; i < 500; i++) {
            List<String> wanted = random.ints(1 + random.nextInt(5), 0, CONDITIONS.size())
                    .mapToObj(CONDITIONS::get)
                    .toList();
            String where = wanted.stream()
                    .reduce((left, right) ->
                            (random.nextBoolean() ? "(" + left + ")" : left) + " and /* OR */\n" + right)
                    .orElseThrow();
            String ending = random.nextBoolean() ? "" : " GROUP BY a HAVING b AND c";
            WhereClause clause = new WhereClause("SELECT (SELECT 1 FROM v WHERE z) FROM t WHERE " + where + ending);
            assertThat(clause.conditions()).as(where).isEqualTo(wanted);
            assertThat(new WhereClause(clause.without(condition -> true)).conditions())
                    .hasSameSizeAs(wanted)
                    .containsOnly("TRUE");
        }
    }

    @Test
    void anOrBindsLastAndAQueryMayHaveNoCondition() {
        assertThat(new WhereClause("SELECT 1 FROM t WHERE a AND b OR c").conditions())
                .containsExactly("a AND b OR c");
        assertThat(new WhereClause("SELECT 1 FROM t WHERE a AND (b || c)").conditions())
                .containsExactly("a", "b || c");
        assertThat(new WhereClause("SELECT 1 FROM (SELECT 1 FROM t WHERE a) d").conditions())
                .isEmpty();
    }
}
