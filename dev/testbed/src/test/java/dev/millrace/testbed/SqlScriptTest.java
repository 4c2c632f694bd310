package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
    private static final List<String> STATEMENTS = List.of(
            "SELECT ';', 'it''s;', 'a\\';', '\\\\'",
            "SELECT \"//;\", `a;\\`",
            "/* it's; */ TRUNCATE t",
            "/*!80000 SET a = 1 */",
            "SELECT 1--1",
            "SELECT 1 -- it's;\n + 2",
            "CREATE TABLE t (\ndelimiter INT)");
    private static final List<String> GAPS = List.of("", " ", "\n", "\r\n", "\n-- it's;\n", " # \"a;\r\n");

    @Test
    void givesBackTheStatementsThatWereJoined() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<String> statements = random.ints(random.nextInt(6), 0, STATEMENTS.size())
                    .mapToObj(STATEMENTS::get)
                    .toList();
            String delimiter = random.nextBoolean() ? ";" : "//";
            String script = statements.stream()
                    .map(statement -> statement + delimiter + GAPS.get(random.nextInt(GAPS.size())))
                    .collect(Collectors.joining("", "delimiter " + delimiter + "\n", ""));

            assertThat(SqlScript.statements(script)).as(script).isEqualTo(statements);
        }
    }

    @Test
    void keepsARoutineWholeAndALastStatementWithoutDelimiter() {
        assertThat(SqlScript.statements("DELIMITER //\nBEGIN DO 1; DO 2; END//\nDELIMITER ;\nDO 3;; DO 4"))
                .containsExactly("BEGIN DO 1; DO 2; END", "DO 3", "DO 4");
    }
}
