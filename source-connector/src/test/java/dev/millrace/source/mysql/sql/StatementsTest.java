package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.Statement.Ddl;
import dev.millrace.source.mysql.sql.Statement.Truncate;
import dev.millrace.source.mysql.sql.Statement.Write;
import dev.millrace.source.mysql.sql.Statement.XaStart;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StatementsTest {
    private static final TableId T = new TableId("d", "t");

    @ParameterizedTest
    @MethodSource("dev.millrace.source.mysql.sql.Example#all")
    void readsEachExample(Example example) {
        assertThat(read(example.sql())).hasToString(example.expected());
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
        assertThat(read("CREATE TABLE t LIKE e.select")).isEqualTo(new Ddl(List.of(T), Effect.ANY));
        assertThat(read("ALTER TABLE t ADD ındex INT"))
                .isEqualTo(new Ddl(List.of(T), Effect.ADDS_NULL_COLUMNS, List.of("ındex")));
        assertThat(read("ALTER TABLE t ADD vector INT, ADD period INT"))
                .isEqualTo(new Ddl(List.of(T), Effect.ADDS_NULL_COLUMNS, List.of("vector", "period")));
    }

    @Test
    void doesNotGuessADatabase() {
        assertThat(Statements.read("TRUNCATE t", "", 0)).isEqualTo(Statements.UNKNOWN);
        assertThat(Statements.read("TRUNCATE d.t", "", 0)).isEqualTo(new Truncate(T));
    }

    @Test
    void followsTheSessionsQuotes() {
        assertThat(Statements.read("TRUNCATE \"a\"\"\\\"", "d", Tokenizer.ANSI_QUOTES))
                .isEqualTo(truncate("d", "a\"\\"));
        assertThat(read("TRUNCATE \"t\"")).isEqualTo(Statements.UNKNOWN);
    }

    @Test
    void followsTheSessionsEscapes() {
        String sql = "ALTER TABLE t COMMENT 'a\\', DROP b -- '";
        assertThat(read(sql)).isEqualTo(new Ddl(List.of(T), Effect.NONE));
        assertThat(Statements.read(sql, "d", Tokenizer.NO_BACKSLASH_ESCAPES))
                .isEqualTo(new Ddl(List.of(T), Effect.ANY));
    }

    @Test
    void twoDashesStartACommentOnlyBeforeASpace() {
        assertThat(read("ALTER TABLE t ALTER a SET DEFAULT (1--1), DROP b")).isEqualTo(new Ddl(List.of(T), Effect.ANY));
    }

    @Test
    void commentsAloneAreHarmless() {
        assertThat(read("# Dummy event replacing event type 160")).isEqualTo(Statements.HARMLESS);
        assertThat(read("/* 99999 TRUNCATE t */")).isEqualTo(Statements.HARMLESS);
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
        assertThat(read("ALTER TABLE t ADD CHECK " + deep)).isEqualTo(new Ddl(List.of(T), Effect.NONE));
        assertThat(read("SET STATEMENT a=1 FOR ".repeat(50_000) + "TRUNCATE t")).isEqualTo(new Truncate(T));
    }

    @Test
    void anXidFromAnEventEqualsThatFromAStatement() {
        assertThat(read("XA START X'00AB',X'7f',12"))
                .isEqualTo(new XaStart(Statements.xid(new byte[] {0, (byte) 0xAB}, new byte[] {0x7F}, 12)));
    }

    private static Statement read(String sql) {
        return Statements.read(sql, "d", 0);
    }

    private static Truncate truncate(String db, String table) {
        return new Truncate(new TableId(db, table));
    }
}
