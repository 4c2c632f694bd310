package dev.millrace.source.binlog.stream;

import static dev.millrace.source.binlog.stream.Follower.FENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.binlog.stream.Follower.Told;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What a cascade costs, and when it comes to a pass or a stop. */
@ParameterizedClass
@MethodSource("servers")
record CascadeTrackerIT(Database database) {
    static final String SCHEMA = """
            DROP DATABASE IF EXISTS d; DROP DATABASE IF EXISTS up; CREATE DATABASE d; CREATE DATABASE up; USE d;
            CREATE TABLE fence (id SERIAL);
            CREATE TABLE bystander (id INT PRIMARY KEY);
            CREATE TABLE up.top (id INT PRIMARY KEY, v INT);
            CREATE TABLE up.mid (id INT PRIMARY KEY, top INT,
              CONSTRAINT to_top FOREIGN KEY (top) REFERENCES up.top (id) ON DELETE CASCADE);
            CREATE TABLE t (mid INT, n INT, PRIMARY KEY (mid, n),
              CONSTRAINT to_mid FOREIGN KEY (mid) REFERENCES up.mid (id) ON DELETE CASCADE ON UPDATE CASCADE);
            INSERT INTO up.top VALUES (1, 0), (2, 0), (3, 0);
            INSERT INTO up.mid VALUES (10, 1), (20, 2), (30, 3);
            INSERT INTO t VALUES (10, 1), (10, 2), (20, 1), (30, 1)
            """;

    static Stream<Database> servers() {
        return TestServers.kinds().map(CascadeTrackerIT::hidingCascades);
    }

    static Database hidingCascades(Kind kind) {
        return Database.start(
                kind,
                "--loose-innodb-native-foreign-keys=ON",
                "--binlog-ignore-db=unlogged",
                "--innodb-flush-log-at-trx-commit=0",
                "--sync-binlog=0");
    }

    @BeforeEach
    void createTables() {
        database.run(SCHEMA);
    }

    @Test
    void aCascadeCostsTheRowsThatItTouchesUntilTheyAreTooMany() throws Exception {
        growChildren(30, 17);
        growChildren(20, 11);
        try (Follower follower = follow()) {
            assertReread(
                    told(follower, "UPDATE up.mid SET id = 11 WHERE id = 10"), "t:10,1", "t:10,2", "t:11,1", "t:11,2");
            assertReread(told(follower, "UPDATE up.top SET v = 1"));
            assertThat(told(follower, "DELETE FROM up.top WHERE id = 1").reread())
                    .contains("t:11,1", "t:11,2")
                    .isSubsetOf("t:11,1", "t:11,2", "t:10,1", "t:10,2"); // A snapshot may still show the old keys.
            Told some = told(follower, "DELETE FROM up.top WHERE id = 2");
            assertThat(some.reread()).hasSize(1 << 11);
            assertThat(some.passes()).isEmpty();
            assertPass(told(follower, "DELETE FROM up.top WHERE id = 3"));
        }
    }

    @Test
    void viewsAreRenewedAndHoldUpNoDdl() throws Exception {
        try (Follower follower = follow()) {
            assertReread(told(follower, "DELETE FROM up.top WHERE id = 2"), "t:20,1");
            String started = database.value("SELECT NOW()");
            Wait.upTo(TestServers.PATIENCE)
                    .until(
                            "the first views are gone",
                            () -> database.value("SELECT COALESCE(MIN(trx_started) > '" + started
                                            + "', 0) FROM information_schema.INNODB_TRX")
                                    .equals("1"));
            assertReread(told(follower, "DELETE FROM up.top WHERE id = 3"), "t:30,1");
            database.run("SET lock_wait_timeout = 20; ALTER TABLE d.t COMMENT 'x'; ALTER TABLE up.mid COMMENT 'x'");
        }
    }

    @Test
    void nothingCascadesWithoutForeignKeyChecks() throws Exception {
        try (Follower follower = follow()) {
            assertReread(
                    told(follower, "SET foreign_key_checks = 0; DELETE FROM up.mid; INSERT INTO d.t VALUES (40, 1)"));
            assertReread(told(follower, "INSERT INTO up.mid VALUES (40, 1); DELETE FROM up.mid"), "t:40,1");
        }
    }

    @Test
    void anXaTransactionsCascadeIsToldAtItsCommit() throws Exception {
        try (Follower follower = follow()) {
            assertReread(
                    told(
                            follower,
                            "XA START 'x'; DELETE FROM up.top WHERE id = 2; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'"),
                    "t:20,1");
        }
    }

    @Test
    void aKeyThatIsAddedLaterIsFollowed() throws Exception {
        try (Follower follower = follow()) {
            told(follower, """
                    CREATE TABLE up.other (id INT PRIMARY KEY); INSERT INTO up.other VALUES (1), (2);
                    INSERT INTO d.bystander VALUES (1), (2);
                    ALTER TABLE d.bystander ADD FOREIGN KEY (id) REFERENCES up.other (id) ON DELETE CASCADE
                    """);
            Wait.upTo(TestServers.PATIENCE)
                    .steadyFor(Duration.ofSeconds(1))
                    .until(
                            "there is a view again",
                            () -> !database.query("SELECT 1 FROM information_schema.INNODB_TRX")
                                    .isEmpty());
            assertReread(told(follower, "DELETE FROM up.other WHERE id = 2"), "bystander:2");
        }
    }

    @Test
    void whileStoppedOnlyACascadeCostsAPassAndOnlyOfTheTablesBelow() throws Exception {
        assertReread(toldAfterStop("UPDATE up.top SET v = 1; INSERT INTO up.mid VALUES (40, 1)"));
        assertPass(toldAfterStop("DELETE FROM up.top WHERE id = 1"));
    }

    @Test
    void aCascadeIsNotMissedForItsKeyHavingGoneSince() throws Exception {
        for (String ddl : List.of(
                "ALTER TABLE up.mid DROP FOREIGN KEY to_top",
                "ALTER TABLE d.t DROP FOREIGN KEY to_mid",
                "RENAME TABLE up.top TO up.summit",
                "ALTER TABLE up.top MODIFY v INT FIRST",
                "SET foreign_key_checks = 0; DROP TABLE up.mid")) {
            database.run(SCHEMA);
            assertThat(toldAfterStop("DELETE FROM up.top WHERE id = 1; " + ddl).passes())
                    .as(ddl)
                    .containsExactly("t");
        }
    }

    @Test
    void aCascadeWhoseKeyHasGoneIsStillOwedAfterARestart() throws Exception {
        Follower second = stoppedBeforeACascadeWhoseKeyGoes(TestServers.endpoint(database))
                .resume();
        try (second) {
            assertReread(second.untilFence());
        }
        try (Follower third = second.resume()) {
            assertPass(third.untilFence());
        }
    }

    @Test
    void aCascadeWhoseKeyHasGoneIsStillOwedAfterAReconnection() throws Exception {
        try (Proxy proxy = Proxy.to(database.port())) {
            Follower first = stoppedBeforeACascadeWhoseKeyGoes(
                    TestServers.endpoint(database, MySqlEndpoint.PORT, String.valueOf(proxy.port())));
            try (Follower second = first.resume()) {
                proxy.cutAfter(500_000); // Its dump has yet to log in.
                assertReread(second.untilFence());
                assertPass(second.untilFence());
            }
        }
    }

    @Test
    void aParentThatCannotBeFollowedStopsTheTask() {
        database.run("""
                CREATE USER narrow IDENTIFIED BY 'sync'; GRANT SELECT ON d.* TO narrow;
                GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO narrow
                """);
        assertThatThrownBy(() -> new Follower(TestServers.endpoint(database, MySqlEndpoint.USER, "narrow"), "t"))
                .hasMessageContainingAll("foreign key", "GRANT SELECT ON `up`.`mid`");
        database.run("""
                CREATE DATABASE unlogged; CREATE TABLE unlogged.p (id INT PRIMARY KEY);
                ALTER TABLE d.bystander ADD FOREIGN KEY (id) REFERENCES unlogged.p (id) ON DELETE CASCADE
                """);
        assertThatThrownBy(this::follow).hasMessageContainingAll("foreign key", "binlog-ignore-db=unlogged");
    }

    static void assertReread(Told told, String... rows) {
        assertThat(told.passes()).isEmpty();
        assertThat(told.reread()).containsExactlyInAnyOrder(rows);
    }

    private static void assertPass(Told told) {
        assertThat(told.passes()).containsExactly("t");
    }

    private void growChildren(int mid, int doublings) {
        for (int i = 0; i < doublings; i++) {
            database.run("INSERT INTO d.t SELECT mid, n + " + (1 << i) + " FROM d.t WHERE mid = " + mid);
        }
    }

    /** Between the cascade and the DDL lie 650 KB of log, which come in several batches. */
    private Follower stoppedBeforeACascadeWhoseKeyGoes(MySqlEndpoint endpoint) throws InterruptedException {
        growChildren(30, 17);
        Follower first = new Follower(endpoint, "t|bystander");
        try (first) {
            told(first, "DO 1");
        }
        database.run("DELETE FROM up.top WHERE id = 1;" + FENCE
                + "; INSERT INTO d.bystander SELECT n FROM d.t WHERE mid = 30;"
                + "ALTER TABLE up.mid DROP FOREIGN KEY to_top;" + FENCE);
        return first;
    }

    private Follower follow() throws InterruptedException {
        return new Follower(TestServers.endpoint(database), "t|bystander");
    }

    private Told told(Follower follower, String script) throws InterruptedException {
        database.run(script + ";" + FENCE);
        return follower.untilFence();
    }

    private Told toldAfterStop(String script) throws InterruptedException {
        Follower first = follow();
        try (first) {
            told(first, "DO 1");
        }
        database.run(script + ";" + FENCE);
        try (Follower second = first.resume()) {
            return second.untilFence();
        }
    }
}
