package dev.millrace.source.select;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectStatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT id, now() FROM t                     | column 12: With NOW
            SELECT id FROM t WHERE at < Current_Date    | column 29: With CURRENT_DATE
            SELECT id, UNIX_TIMESTAMP() FROM t          | column 12: With UNIX_TIMESTAMP
            SELECT id, (SELECT RAND()) r FROM t         | column 20: With RAND
            SELECT id, @n := 1 FROM t                   | column 12: With @, a variable
            SELECT id, /*!50000 UUID() */ u FROM t      | column 21: With UUID
            SELECT id FROM t WHERE id > :sql_last_value | column 29: A document's statement has no parameters
            SELECT MATCH (a) AGAINST ('x') FROM t      | column 18: A full-text match
            SELECT (VALUES ROW(1.5, t.secret)) FROM t   | column 25: VALUES may hold only constants
            SELECT CONCAT(.t.secret) FROM t             | column 15: A name is missing
            SELECT id FROM t LIMIT 5                    | column 18: Leave out the outer LIMIT
            (SELECT id FROM t LIMIT 5)                  | column 19: Leave out the outer LIMIT
            SELECT id FROM t UNION SELECT id FROM u     | column 18: An outer UNION
            SELECT id FROM t GROUP BY id WITH ROLLUP    | column 35: Leave out WITH ROLLUP
            SELECT id FROM t; DROP TABLE t              | column 17: More follows this semicolon
            DELETE FROM t                               | column 1: It must begin with SELECT
            WITH c AS (SELECT 1) DELETE FROM t          | column 22: Give one SELECT
            SELECT id FROM t FOR UPDATE                 | column 18: A document's statement only reads
            SELECT id INTO OUTFILE 'x' FROM t           | column 11: A document's statement only reads
            SELECT (id FROM t                           | column 8: This ( is not closed
            SELECT id, 'x FROM t                        | is not closed
            SELECT id FROM t JOIN WHERE id              | cannot be read from here on
            SELECT 1 AS id                              | selects from no table
            """)
    void whatCannotBeKeptInStepIsRefusedWithItsPlace(String statement, String message) {
        assertThatThrownBy(() -> parse(statement))
                .isInstanceOf(InvalidSelectException.class)
                .hasMessageContainingAll("At line 1, ", message);
    }

    @Test
    void linesAreCountedWhateverEndsThem() {
        assertThatThrownBy(() -> parse("\r\n-- now()\r\nSELECT id,\r\n  NOW() FROM t"))
                .hasMessageStartingWith("At line 4, column 3:");
    }

    @Test
    void aTableWithoutADatabaseIsRefused() {
        assertThatThrownBy(() -> SelectStatement.parse("SELECT * FROM d.t JOIN u", "", List.of()))
                .hasMessageContainingAll("column 24", "db.u");
    }

    @Test
    void theLimitsHold() {
        assertThat(parse("SELECT " + "(".repeat(200) + "a" + " + 1)".repeat(200) + " FROM t")
                        .tables())
                .hasSize(1);
        assertThat(parse("SELECT a FROM t WHERE a IN (0" + ",1".repeat(500_000) + ")")
                        .tables())
                .hasSize(1);

        assertThatThrownBy(() -> parse("SELECT " + "(".repeat(100_000))).hasMessageContaining("more than 200 levels");
        assertThatThrownBy(() -> parse("SELECT a FROM t -- " + "é".repeat(600_000)))
                .hasMessageContaining("1 MB");
        String doubling = IntStream.range(1, 40)
                .mapToObj(i -> ", c%d AS (SELECT 1 FROM c%d a, c%<d b)".formatted(i, i - 1))
                .collect(joining());
        assertThatThrownBy(() -> parse("WITH c0 AS (SELECT 1 FROM t)" + doubling + " SELECT 1 FROM c39"))
                .hasMessageContaining("Simplify it");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "full",
                "t.order",
                "`now`",
                "'NOW()'",
                "a->>'$.x'",
                "1 MEMBER OF (a)",
                "a SOUNDS LIKE b",
                "a COLLATE utf8mb4_bin = b",
                "_latin1 'x' 'y'",
                "x'ab'",
                "a MOD 2 DIV -b",
                "!a || ~b && c XOR d",
                "BINARY a NOT RLIKE 'x'",
                "a LIKE 'x' ESCAPE '!'",
                "CONVERT(a, DECIMAL(10, 2))",
                "cast(a as char charset utf8mb4)",
                "a + INTERVAL b + 1 DAY_HOUR",
                "LEFT(a, 1)",
                "1e-3 * .5",
                "JSON_VALUE(a, '$.x' RETURNING SIGNED DEFAULT 0 ON EMPTY)",
                "exists(select 1) is false",
                "LAG(a) RESPECT NULLS OVER (ORDER BY b)",
                "a IS NOT UNKNOWN",
                "(a, b) NOT IN ((1, 2))",
                "a > ALL (SELECT 1)",
                "CASE WHEN a THEN end ELSE DATE '2024-01-01' END",
                "a BETWEEN 1 AND 2",
                "UNIX_TIMESTAMP(a)",
                "a = b IS NULL",
                "NOT a IN (SELECT 1) IS FALSE = (b NOT LIKE c IS NOT TRUE)"
            })
    void mySqlsOwnSyntaxHidesNoTable(String expression) {
        String statement =
                "SELECT %s AS x, (SELECT 1 FROM u) FROM t STRAIGHT_JOIN v USE INDEX FOR ORDER BY (i) ON %<s JOIN e.w PARTITION (p) w;";

        assertThat(parse(statement.formatted(expression)).tables())
                .map(TableId::toString)
                .containsExactlyInAnyOrder("d.t", "d.u", "d.v", "e.w");
    }

    @Test
    void aCteHidesATableOnlyWhereItIsVisible() {
        SelectStatement statement =
                parse("WITH t AS (SELECT * FROM t), u AS (SELECT * FROM t) SELECT * FROM v RIGHT JOIN u ON 1");

        assertThat(statement.tables()).map(TableId::toString).containsExactlyInAnyOrder("d.t", "d.v");
    }

    @Test
    void aDamagedStatementIsReadOrRefusedButNeverCrashes() {
        Random random = new Random(Long.getLong("millrace.seed", 3));
        RandomSelects selects = new RandomSelects(random);
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            String statement = selects.statement();
            assertThat(parse(statement).tables()).as(statement).isNotEmpty();
            List<String> words = new ArrayList<>(List.of(statement.split("(?<=[ (),.])|(?=[(),.])", -1)));
            Collections.swap(words, random.nextInt(words.size()), random.nextInt(words.size()));
            words.remove(random.nextInt(words.size()));
            try {
                parse(String.join("", words));
            } catch (InvalidSelectException e) {
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError(String.join("", words), e);
            }
        }
        assertThat(refused).isBetween(500, 1499);
    }

    private static SelectStatement parse(String statement) {
        return SelectStatement.parse(statement, "d", List.of());
    }
}
