package dev.millrace.source.poll;

import static dev.millrace.source.poll.Shop.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.engine.PollingMetricsMXBean;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real tasks on a real server, whose zone is not UTC. */
class PollingIT extends WithEachDatabase {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, updated_at %s NULL, KEY (updated_at));";
    static final String STAMPED = TABLE.formatted("TIMESTAMP");

    @ParameterizedTest
    @ValueSource(strings = {"TIMESTAMP", "TIMESTAMP(3)", "DATETIME(6)", "DATE", "BIGINT UNSIGNED", "DECIMAL(20,3)"})
    void findsALateCommitAndASecondUpdateInOneTickAndSendsNothingTwice(String type) throws SQLException {
        try (Shop shop = new Shop(
                        database, TABLE.formatted(type) + "INSERT INTO t VALUES (7, 7, 20240101080000), (8, 8, NULL)");
                Connection late = database.connect();
                Statement held = late.createStatement()) {
            shop.start();
            shop.awaitLoad("t");
            late.setAutoCommit(false);
            held.execute("INSERT INTO " + shop.name + ".t VALUES (1, 1, NOW() - INTERVAL 5 SECOND)");
            shop.sql("INSERT INTO t VALUES (2, 2, NOW())");
            shop.mirror("t");
            late.commit();
            shop.mirror("t");
            for (int a : List.of(20, 2)) {
                shop.sql("UPDATE t SET a = " + a + " WHERE id = 2");
                shop.mirror("t");
            }

            assertThat(shop.rest("t")).containsExactlyInAnyOrder("t 7", "t 8", "t 1", "t 2", "t 2", "t 2");
        }
    }

    @Test
    void losesNoTieAcrossARestartAndRestsOnceTheyHaveSettled() {
        try (Shop shop = new Shop(database, STAMPED)) {
            shop.source.set("page.max.rows", "100", "lookback.ms", "0");
            shop.start();
            shop.rest("t");
            shop.sql("INSERT INTO t SELECT n, n, '2024-01-01' FROM " + numbers(9_000));
            shop.source.pollUntil(
                    "some rows have come", () -> !shop.source.sent().isEmpty());
            shop.source.storeOffsets();
            shop.start();
            shop.mirror("t");
            shop.awaitCursor("t", "9000");
            shop.rest("t");
            long rows = shop.count(shop.metrics().getRowsRead(), "t");
            long polls = shop.count(shop.metrics().getPolls(), "t");
            long entries = indexEntriesRead();

            assertThat(shop.rest("t")).isEmpty();
            long read = indexEntriesRead() - entries;
            assertThat(shop.count(shop.metrics().getRowsRead(), "t")).isEqualTo(rows);
            assertThat(read / (shop.count(shop.metrics().getPolls(), "t") - polls))
                    .as("entries read by an idle poll")
                    .isLessThan(1_000);

            shop.sql("INSERT INTO t VALUES (9001, 1, '2024-01-01')");
            shop.mirror("t");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"CHARSET utf8mb4 COLLATE utf8mb4_bin", "CHARSET utf8", "CHARSET latin1", "CHARSET binary"})
    void aCursorThatLooksLikeSqlStaysAValue(String charset) {
        try (Shop shop = new Shop(database, """
                CREATE TABLE t (`k?{\\` VARCHAR(20) %s PRIMARY KEY, `{fn ?}` INT, updated_at TIMESTAMP NULL, KEY (updated_at));
                """.formatted(charset))) {
            shop.source.set("page.max.rows", "1");
            shop.start();
            shop.rest("t");
            shop.sql("""
                    INSERT INTO t (`k?{\\`) VALUES (''), ('?'), ("' OR 1 -- "), (x'5C'), (x'5C27'), (x'6100'), ('{d ?}'), ('é');
                    UPDATE t SET updated_at = NOW()""");
            shop.source.pollUntil(
                    "all have come", () -> shop.source.documents("t").byId().size() == 8);
        }
    }

    @Test
    void resumesALoadWhereItStopped() {
        try (Shop shop = new Shop(
                database, STAMPED + "INSERT INTO t SELECT n, n, FROM_UNIXTIME(n * 100) FROM " + numbers(9_000))) {
            shop.source.set("page.max.rows", "100", "snapshot.max.rows.per.second", "2000");
            shop.start();
            shop.source.pollUntil("a part is loaded", () -> shop.source.sent().size() > 500);
            shop.source.storeOffsets();
            shop.source.set("snapshot.max.rows.per.second", "0");
            shop.start();
            shop.mirror("t");

            assertThat(shop.rest("t")).hasSizeBetween(9_000, 9_010);
        }
    }

    @Test
    void aRowFromTheFutureAndAClockSetBackHideNothing() {
        try (Shop shop = new Shop(
                database,
                TABLE.formatted("DATETIME")
                        + "SET sql_mode = ''; INSERT INTO t VALUES (1, 1, '2999-01-01'), (2, 2, '0000-00-00')")) {
            shop.source.set("lookback.ms", "5000");
            shop.start();
            shop.mirror("t");
            shop.sql("INSERT INTO t VALUES (3, 3, NOW())");
            shop.mirror("t");

            database.run("SET GLOBAL time_zone = '+07:00'");
            shop.sql("INSERT INTO t VALUES (4, 4, NOW())");
            shop.mirror("t");
        } finally {
            database.run("SET GLOBAL time_zone = '+08:00'");
        }
    }

    @Test
    void aPassFindsDeletesNullsAndRowsChangedWithoutATrace() {
        try (Shop shop = new Shop(
                database, STAMPED + "INSERT INTO t SELECT n, n, FROM_UNIXTIME(n * 1000) FROM " + numbers(300))) {
            shop.start();
            shop.mirror("t");
            shop.awaitCursor("t", "1970");
            shop.rest("t");
            shop.sql(
                    "DELETE FROM t WHERE id % 7 = 0; UPDATE t SET a = 0 WHERE id < 9; INSERT INTO t VALUES (0, 0, NULL)");
            assertThat(shop.rest("t")).isEmpty();

            shop.source.set("pass.interval.ms", "1", "page.max.rows", "50");
            shop.start();
            shop.mirror("t");
        }
    }

    @Test
    void noticesAChangeOfLabelsThatLookAlikeInTheCatalog() {
        String labels = "ALTER TABLE t MODIFY a ENUM(%s) COLLATE utf8mb4_bin;";
        try (Shop shop = new Shop(database, STAMPED + labels.formatted("'😀', '🙂'"))) {
            shop.sql("INSERT INTO t VALUES (1, '😀', NOW())");
            shop.start();
            shop.mirror("t");
            shop.sql(labels.formatted("'🙂', '😀'") + "INSERT INTO t VALUES (2, '🙂', NOW())");
            shop.mirror("t");
        }
    }

    @Test
    void followsTablesThatComeChangeAndGoOverSeveralTasks() {
        String others = "CREATE TABLE u LIKE t; CREATE TABLE v LIKE t; INSERT INTO t VALUES (1, 1, NOW());"
                + "INSERT INTO u SELECT * FROM t; INSERT INTO v SELECT * FROM t";
        try (Shop shop = new Shop(database, STAMPED + others)) {
            shop.source.set("tasks.max", "3", "tracking.column", " Updated_At, id ");
            shop.start();
            List.of("t", "u", "v").forEach(shop::mirror);
            for (int task = 0; task < 3; task++) {
                assertThat(shop.source
                                .metrics("mysql-polling-source", task, PollingMetricsMXBean.class)
                                .getRecords())
                        .hasSize(1);
            }

            shop.sql("CREATE TABLE w (id INT, a INT)");
            shop.source.pollUntil(
                    "a task has met w without its key",
                    () -> IntStream.range(0, 3)
                            .anyMatch(task -> shop.troubles(task).containsKey(shop.name + ".w")));
            shop.sql(
                    "ALTER TABLE w ADD PRIMARY KEY (id); INSERT INTO w VALUES (5, 5); DROP TABLE u; ALTER TABLE t ADD b INT DEFAULT 3");
            shop.mirror("w");
            shop.source.expect("u", new Documents(Map.of()));
            shop.source.expect("t", Documents.selected(database, "SELECT 1, '{\"id\": 1, \"a\": 1, \"b\": 3}'"));

            shop.source.storeOffsets();
            shop.source.close();
            shop.sql("DROP TABLE v; INSERT INTO w VALUES (6, 6)");
            shop.source.set("tasks.max", "2");
            shop.start();
            shop.mirror("w");
            shop.source.expect("v", new Documents(Map.of()));
        }
    }

    @Test
    void keepsTheDocumentsOfAHiddenTableAndGoesOnWhenItIsGrantedAgain() {
        try (Shop shop = new Shop(database, STAMPED + "INSERT INTO t VALUES (1, 1, NOW())")) {
            shop.start();
            shop.mirror("t");
            shop.rest("t");
            shop.source.storeOffsets();
            shop.source.close();
            database.run("REVOKE SELECT ON %1$s.* FROM %1$s".formatted(shop.name));
            shop.start();

            assertThat(shop.awaitTrouble("t")).startsWith("hidden").contains("GRANT SELECT ON");
            assertThat(shop.source.documents("t").byId()).containsOnlyKeys("1");

            shop.sql("INSERT INTO t VALUES (2, 2, NOW()); GRANT SELECT ON *.* TO " + shop.name);
            shop.mirror("t");
            assertThat(shop.troubles()).isEmpty();
        }
    }

    @Test
    void holdsATableThatAnotherServerLacksUntilItIsNamed() {
        try (Shop shop = new Shop(database, STAMPED + "INSERT INTO t VALUES (1, 1, NOW()); CREATE TABLE u LIKE t")) {
            shop.start();
            shop.awaitCursor("t", "");
            shop.source.close();
            shop.source.storedOffsets().get(shop.partition("t")).put("server_identity", "another");
            shop.sql("DROP TABLE t");

            for (int run = 0; run < 2; run++) {
                shop.start();
                assertThat(shop.awaitTrouble("t")).startsWith("missing").contains("reread.tables");
                shop.rest("u");
                assertThat(shop.source.documents("t").byId()).containsOnlyKeys("1");
                shop.source.storeOffsets();
            }

            shop.source.set("table.include.list", "%1$s.t,%1$s.u".formatted(shop.name));
            assertThat(shop.source.set("reread.tables", shop.name + ".t").problems())
                    .isEmpty();
            shop.start();
            shop.source.expect("t", new Documents(Map.of()));
        }
    }

    @Test
    void goesOnBesideALockedTableAndOneWithoutAKey() throws SQLException {
        try (Shop shop = new Shop(database, STAMPED + "CREATE TABLE u LIKE t");
                Connection session = database.connect();
                Statement locker = session.createStatement()) {
            shop.start();
            shop.rest("u");
            shop.sql("CREATE TABLE copy (id INT, a INT, updated_at DATETIME); INSERT INTO copy VALUES (1, 1, NOW())");
            locker.execute("LOCK TABLES " + shop.name + ".u WRITE");

            assertThat(shop.awaitTrouble("copy")).startsWith("unusable").contains("no primary key");
            assertThat(shop.awaitTrouble("u")).startsWith("locked");
            assertThat(shop.source.problems()).isEmpty();
            shop.sql("INSERT INTO t VALUES (1, 1, NOW()); ALTER TABLE copy ADD PRIMARY KEY (id)");
            shop.mirror("t");
            shop.mirror("copy");

            locker.execute("UNLOCK TABLES");
            shop.source.pollUntil("no table is reported", () -> shop.troubles().isEmpty());
        }
    }

    @Test
    void waitsOutACrashOfTheServer() {
        try (Shop shop = new Shop(database, STAMPED)) {
            shop.start();
            shop.rest("t");
            database.kill();
            database.restart();
            shop.sql("INSERT INTO t VALUES (1, 1, NOW())");
            shop.mirror("t");

            assertThat(shop.metrics().getRetries()).isPositive();
        }
    }

    @Test
    void takesOverAtAValueThatWasTypedIntoAnOffset() {
        try (Shop shop = new Shop(
                database, STAMPED + "INSERT INTO t SELECT n, n, FROM_UNIXTIME(n * 86400) FROM " + numbers(9))) {
            shop.source
                    .storedOffsets()
                    .put(shop.partition("t"), new HashMap<>(Map.of("cursor", " 1970-01-09 00:00:00")));
            shop.start();

            assertThat(shop.rest("t")).containsExactly("t 8", "t 9");
        }
    }

    @Test
    void validationNamesEachCauseOnItsSetting() {
        try (Shop shop = new Shop(database, "CREATE TABLE t (id INT PRIMARY KEY, updated_at DATETIME)")) {
            assertThat(shop.source.problems())
                    .as("without an index or replication rights")
                    .isEmpty();

            shop.sql(
                    "CREATE TABLE bare (id INT PRIMARY KEY); CREATE TABLE keyless (updated_at INT); CREATE TABLE odd (id INT PRIMARY KEY, updated_at TEXT)");
            shop.source.set("table.include.list", shop.name + "\\.(t|bare|keyless|odd)");
            shop.source.set(
                    "statement",
                    "SELECT nope FROM t",
                    "statement.name",
                    shop.name + ".v",
                    "statement.key.columns",
                    "id");
            Map<String, String> problems = shop.source.problems();
            assertThat(problems).containsOnlyKeys("tracking.column", "table.include.list", "statement");
            assertThat(problems.get("tracking.column"))
                    .contains("bare has no column updated_at", "odd.updated_at is a text");
            assertThat(problems.get("table.include.list")).contains("keyless has no primary key");
            assertThat(problems.get("statement")).contains("nope");

            assertThat(shop.source.set("statement", "SELECT updated_at FROM t").problems())
                    .containsKey("statement.key.columns");
            assertThat(shop.source.set("database.password", "wrong").problems()).containsOnlyKeys("database.password");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", KEY (updated_at, a)", ", KEY (a, updated_at)"})
    void warnsOfAMissingIndexWithAStatementThatCuresIt(String index) {
        try (Shop shop = new Shop(
                database, "CREATE TABLE `a``b` (id INT PRIMARY KEY, a INT, updated_at DATETIME" + index + ")")) {
            MySqlPollSettings settings = MySqlPollSettings.of(Project.examplePollingSource(database, "p", ""));
            TableId id = new TableId(shop.name, "a`b");
            try (ReadSession session = new ReadSession(settings.endpoint(), settings.shaping(), false)) {
                ReadSession.Step<PolledRelation> describe = () -> PolledRelation.ofTable(
                        session,
                        session.catalog()
                                .describe(session.connection(), List.of(id))
                                .get(id),
                        settings.trackingColumns());

                database.run(
                        session.ask("look", describe).warning().orElseThrow().split("Run: ")[1]);

                assertThat(session.ask("look", describe).warning()).isEmpty();
            }
        }
    }

    private static long indexEntriesRead() {
        return database.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'").stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }
}
