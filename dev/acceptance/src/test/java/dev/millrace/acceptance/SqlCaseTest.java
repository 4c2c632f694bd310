package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.SqlCase.Step;
import dev.millrace.testbed.Database;
import org.junit.jupiter.api.Test;

class SqlCaseTest {
    @Test
    void splitsAtDirectivesHoweverTheyAreTyped() {
        assertThat(SqlCase.parse("a", "DO 1;\r\nDO 2;\r\n --@start \r\n-- @mirror  t u\r\nDO 3;")
                        .steps())
                .containsExactly(
                        new Step(1, "sql", "DO 1;\nDO 2;"),
                        new Step(3, "start", ""),
                        new Step(4, "mirror", "t u"),
                        new Step(5, "sql", "DO 3;"));
    }

    @Test
    void needsMatchesTheWholeName() {
        SqlCase newer = SqlCase.parse("a", "-- @needs mysql|mysql-8.*");
        assertThat(Database.Kind.values())
                .filteredOn(newer::runsOn)
                .extracting(Object::toString)
                .containsExactly("mysql", "mysql-8.4", "mysql-8.0");
    }

    @Test
    void knowsWhichServerItKills() {
        SqlCase crash = SqlCase.parse("a", "-- @kill  worker \n-- @mirror search");
        assertThat(crash.kills("worker")).isTrue();
        assertThat(crash.kills("search")).isFalse();
    }
}
