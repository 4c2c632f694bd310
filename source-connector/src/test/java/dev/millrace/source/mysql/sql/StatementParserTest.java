package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import dev.millrace.source.mysql.sql.LoggedStatement.Truncate;
import dev.millrace.source.mysql.sql.LoggedStatement.Write;
import dev.millrace.source.mysql.sql.LoggedStatement.XaStart;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StatementParserTest {
    private static final TableId T = new TableId("d", "t");

    @ParameterizedTest
    @MethodSource("dev.millrace.source.mysql.sql.Example#all")
    void readsEachExample(Example example) {
        assertThat(Example.describe(read(example.sql()))).isEqualTo(example.expected());
    }

    @Test
    void readsBareNamesAsTheyAreSpelled() {
        assertThat(read("truncate Shop.Order")).isEqualTo(truncate("Shop", "Order"));
        assertThat(read("TRUNCATE 1st$größe")).isEqualTo(truncate("d", "1st$größe"));
        assertThat(read("TRUNCATE .t")).isEqualTo(new Truncate(T));
        assertThat(read("TRUNCATE`a.b``c`")).isEqualTo(truncate("d", "a.b`c"));
    }

    @Test
    void doesNotTakeNamesForKeywords() {
        assertThat(read("CREATE TABLE t LIKE e.select")).isEqualTo(new Ddl(List.of(T), DdlEffect.ANY));
        assertThat(Example.describe(read("ALTER TABLE t ADD ındex INT"))).contains("columns=[ADD ındex]");
        assertThat(Example.describe(read("ALTER TABLE t ADD vector INT, ADD period INT")))
                .contains("columns=[ADD vector, ADD period]");
    }

    @Test
    void doesNotGuessADatabase() {
        assertThat(StatementParser.read("TRUNCATE t", "", 0)).isEqualTo(StatementParser.UNKNOWN);
        assertThat(StatementParser.read("TRUNCATE d.t", "", 0)).isEqualTo(new Truncate(T));
    }

    @Test
    void followsTheSessionsQuotes() {
        assertThat(StatementParser.read("TRUNCATE \"a\"\"\\\"", "d", SqlTokenizer.ANSI_QUOTES))
                .isEqualTo(truncate("d", "a\"\\"));
        assertThat(read("TRUNCATE \"t\"")).isEqualTo(StatementParser.UNKNOWN);
    }

    @Test
    void followsTheSessionsEscapes() {
        String sql = "ALTER TABLE t COMMENT 'a\\', DROP b -- '";
        assertThat(read(sql)).isEqualTo(new Ddl(List.of(T), DdlEffect.NONE));
        assertThat(StatementParser.read(sql, "d", SqlTokenizer.NO_BACKSLASH_ESCAPES))
                .isEqualTo(new Ddl(List.of(T), DdlEffect.ANY));
    }

    @Test
    void twoDashesStartACommentOnlyBeforeASpace() {
        assertThat(read("ALTER TABLE t ALTER a SET DEFAULT (1--1), DROP b"))
                .isEqualTo(new Ddl(List.of(T), DdlEffect.ANY));
    }

    @Test
    void commentsAloneAreHarmless() {
        assertThat(read("# Dummy event replacing event type 160")).isEqualTo(StatementParser.HARMLESS);
        assertThat(read("/* 99999 TRUNCATE t */")).isEqualTo(StatementParser.HARMLESS);
    }

    @Test
    void stopsReadingOnceItKnowsTheTarget() {
        // The rest would be unreadable.
        assertThat(read("INSERT INTO t VALUES ('never closed")).isEqualTo(new Write(List.of(T)));
        assertThat(read("UPDATE t SET a = 'never closed")).isEqualTo(new Write(List.of(T)));
    }

    @Test
    void needsNoStackForDeepOrLongStatements() {
        String deep = "(".repeat(200_000) + ")".repeat(200_000);
        assertThat(read("ALTER TABLE t ADD CHECK " + deep)).isEqualTo(new Ddl(List.of(T), DdlEffect.NONE));
        assertThat(read("SET STATEMENT a=1 FOR ".repeat(50_000) + "TRUNCATE t")).isEqualTo(new Truncate(T));
    }

    @Test
    void anXidFromAnEventEqualsThatFromAStatement() {
        assertThat(read("XA START X'00AB',X'7f',12"))
                .isEqualTo(new XaStart(StatementParser.xid(new byte[] {0, (byte) 0xAB}, new byte[] {0x7F}, 12)));
    }

    private static LoggedStatement read(String sql) {
        return StatementParser.read(sql, "d", 0);
    }

    private static Truncate truncate(String db, String table) {
        return new Truncate(new TableId(db, table));
    }
}
