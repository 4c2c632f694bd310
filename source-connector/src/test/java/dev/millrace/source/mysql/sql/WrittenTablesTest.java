package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrittenTablesTest {
    private static final TableId T = new TableId("my_db", "t");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REPLACE INTO `my_db`.`t` (ts, id) VALUES (UTC_TIMESTAMP(6), 'f(') /* g() */",
                "insert t (a) value (1) on duplicate key update a = if(a in (1, 2), replace(a, 'x', 'y'), 0)",
                "UPDATE t SET t.a = (a + 1) * (2) WHERE (b)",
                "DELETE FROM t"
            })
    void aPlainStatementWritesItsTarget(String sql) {
        assertThat(WrittenTables.byStatement(sql, "my_db", 0)).contains(Set.of(T));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE t SET a = f(1)",
                "UPDATE t SET a = `now`()",
                "UPDATE t SET a = e . now ()",
                "UPDATE t SET a = /*!50000 f() */",
                "INSERT INTO t SELECT * FROM v",
                "INSERT INTO t TABLE v",
                "UPDATE t, u SET a = 1",
                "INSERT INTO t VALUES ('never closed"
            })
    void aFunctionOrAQueryMayWriteMore(String sql) {
        assertThat(WrittenTables.byStatement(sql, "my_db", 0)).isEmpty();
    }

    @Test
    void eachStatementOfATriggerCounts() {
        String start = "CREATE DEFINER=`a`@`%` TRIGGER g AFTER UPDATE ON x FOR EACH ROW BEGIN SET @a = ';'; ";
        assertThat(WrittenTables.byTrigger(
                        start + "IF (NEW.a) THEN DELETE FROM \"t\"; END IF; INSERT INTO e.u VALUES (1); END",
                        "my_db",
                        "ANSI_QUOTES"))
                .contains(Set.of(T, new TableId("e", "u")));
        assertThat(WrittenTables.byTrigger(start + "CALL p; END", "my_db", "")).isEmpty();
    }

    @Test
    void onlyAGrantThatSurelyCoversTheTableShowsItsTriggers() {
        assertThat(List.of(
                        "GRANT ALL PRIVILEGES ON *.* TO `u`@`%`",
                        "GRANT SELECT, TRIGGER, REPLICATION SLAVE ON *.* TO `u`@`%`",
                        "GRANT TRIGGER ON `my\\_db`.* TO `u`@`%`",
                        "GRANT TRIGGER ON `my_db`.`t` TO 'u'@'%'"))
                .allMatch(grant -> SideEffects.showTriggers(List.of(grant), T));
        assertThat(List.of(
                        "GRANT SELECT, REPLICATION SLAVE ON *.* TO `u`@`%`",
                        "GRANT TRIGGER ON `my_db`.`u` TO `u`@`%`",
                        "GRANT SELECT (`TRIGGER`) ON `my_db`.`t` TO `u`@`%`",
                        "GRANT TRIGGER ON *.* TO `u`@`%`\nREVOKE TRIGGER ON `my_db`.* FROM `u`@`%`"))
                .noneMatch(grants -> SideEffects.showTriggers(grants.lines().toList(), T));
    }
}
