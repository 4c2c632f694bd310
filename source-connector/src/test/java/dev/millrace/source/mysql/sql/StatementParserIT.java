package dev.millrace.source.mysql.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import dev.millrace.testbed.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what the reader assumes of servers against what they log and show. */
@ParameterizedClass
@MethodSource("servers")
record StatementParserIT(Database database) {
    private static final TableId T = new TableId("d", "t");

    static Stream<Database> servers() {
        return TestServers.kinds()
                .map(kind -> Database.start(kind, "--loose-gtid-mode=OFF", "--loose-enforce-gtid-consistency=OFF"));
    }

    @BeforeEach
    void createTable() {
        database.run("""
                DROP DATABASE IF EXISTS e; DROP DATABASE IF EXISTS d; CREATE DATABASE d; CREATE DATABASE e;
                CREATE TABLE d.t (id INT PRIMARY KEY, a INT); INSERT INTO d.t VALUES (1, 1)
                """);
    }

    @Test
    void aVersionCommentCountsOnlyIfTheServerRanIt() {
        assertThat(logged("ALTER TABLE t /*!40000 ADD c INT */ /*!99999 , DROP a */"))
                .map(Example::describe)
                .containsExactly("Ddl[tables=[d.t], effect=ALTERS_COLUMNS, columns=[ADD c]]");
    }

    @Test
    void anUnqualifiedNewNameIsInTheSessionsDatabase() {
        assertThat(logged("CREATE TABLE e.u LIKE t; ALTER TABLE e.u RENAME v"))
                .endsWith(new Ddl(List.of(new TableId("e", "u"), new TableId("d", "v")), DdlEffect.ANY));
        assertThat(database.query("SHOW TABLES FROM d")).contains(List.of("v"));
    }

    @Test
    void anXidIsLoggedInOneFormHoweverItWasWritten() {
        assertThat(logged("""
                        XA START 'a''', 0x0A, 7; DELETE FROM t; XA END 'a''', 0x0A, 7; XA PREPARE 'a''', 0x0A, 7;
                        XA COMMIT 'a''', b'1010', 7
                        """)).endsWith(new LoggedStatement.XaCommit("6127,0a,7", false));
    }

    @Test
    void aSavepointIsFoundUnderAnotherSpelling() {
        assertThat(logged("""
                        CREATE TABLE m (id INT) ENGINE=MyISAM; SET binlog_format = STATEMENT;
                        BEGIN; DELETE FROM t; SAVEPOINT `Ete`; INSERT INTO m VALUES (1); INSERT INTO t VALUES (2, 2);
                        ROLLBACK TO SAVEPOINT ETE; COMMIT
                        """))
                .containsSubsequence(new LoggedStatement.Savepoint("ete"), new LoggedStatement.RollbackTo("ete"));
    }

    @Test
    void whatTheServerRewritesIsStillHarmless() {
        assertThat(logged("""
                        CREATE VIEW v AS SELECT * FROM t; ALTER VIEW v AS SELECT 1; DROP VIEW v;
                        CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW SET @a = 1; DROP TRIGGER g;
                        CREATE PROCEDURE p() TRUNCATE t; DROP PROCEDURE p;
                        CREATE EVENT v ON SCHEDULE EVERY 1 DAY DISABLE DO TRUNCATE t; DROP EVENT v;
                        CREATE USER u IDENTIFIED BY 'x'; GRANT SELECT ON t TO u; ALTER USER u IDENTIFIED BY 'y';
                        DROP USER u; ANALYZE TABLE t; OPTIMIZE TABLE t; FLUSH TABLES
                        """)).hasSize(16).containsOnly(StatementParser.HARMLESS);
    }

    @Test
    void aTableCreatedFromAQueryIsDdlWhenItsRowsAreLogged() {
        TableId copy = new TableId("d", "copy");
        assertThat(logged("CREATE TABLE copy SELECT * FROM t")).contains(new Ddl(List.of(copy), DdlEffect.ANY));
    }

    @Test
    void foreignKeysNeedOnlySelect() throws SQLException {
        TableId child = new TableId("e", "odd`child");
        database.run("""
                CREATE TABLE e.p (x INT, `y)` INT, PRIMARY KEY (x, `y)`));
                CREATE TABLE e.`odd``child` (
                  id INT PRIMARY KEY COMMENT 'it''s a \\\\ FOREIGN KEY (', a INT, `b,` INT, c INT,
                  CONSTRAINT k1 FOREIGN KEY (a, `b,`) REFERENCES e.p (x, `y)`) ON DELETE SET NULL ON UPDATE CASCADE,
                  CONSTRAINT k2 FOREIGN KEY (c) REFERENCES d.t (id) ON DELETE CASCADE,
                  CONSTRAINT k3 FOREIGN KEY (c) REFERENCES e.`odd``child` (id) ON UPDATE NO ACTION)
                """);
        TableId parent = new TableId("e", "p");
        try (Connection connection = TestServers.endpoint(database).connect()) {
            assertThat(ForeignKeys.of(connection, child))
                    .containsExactly(
                            new ForeignKey(
                                    child,
                                    List.of("a", "b,"),
                                    parent,
                                    List.of("x", "y)"),
                                    Action.SET_NULL,
                                    Action.CASCADE),
                            new ForeignKey(child, List.of("c"), T, List.of("id"), Action.CASCADE, Action.NONE),
                            new ForeignKey(child, List.of("c"), child, List.of("id"), Action.NONE, Action.NONE));
            assertThat(ForeignKeys.of(connection, parent)).isEmpty();
            assertThat(ForeignKeys.withAny(connection, List.of(T, parent, child)))
                    .containsExactly(child);
            assertThat(ForeignKeys.withAny(connection, List.of(parent))).isEmpty();
        }
    }

    private List<LoggedStatement> logged(String script) {
        List<List<String>> files = database.query("FLUSH BINARY LOGS; USE d; " + script + "; SHOW BINARY LOGS");
        return database
                .query("SHOW BINLOG EVENTS IN '" + files.get(files.size() - 1).get(0) + "'")
                .stream()
                .filter(event -> event.get(2).equals("Query"))
                .map(event -> StatementParser.read(event.get(5).replaceFirst("^use `d`; ", ""), "d", 0))
                .toList();
    }
}
