package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@link ConvergenceIT} cannot draw at random, because it changes keys, whole databases or the server. */
class UpheavalsIT extends WithEachDatabase {
    private static int tests;

    private Mirror mirror;

    @BeforeEach
    void createTable() {
        mirror = new Mirror(database, "db" + ++tests);
        mirror.sql(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL); INSERT INTO t VALUES (1, 10), (2, 20), (3, 30)");
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @Test
    void aRunWithoutALoadCanBeBegunAgainFromItsFirstOffset() throws InterruptedException {
        mirror.settings.put("snapshot.mode", "no_data");
        try (BinlogRun stalled =
                new BinlogRun(mirror.name(), BinlogSourceSettings.of(mirror.settings), null, Map.of())) {
            while (stalled.firstOffsets().isEmpty()) {
                stalled.poll(1);
            }
            mirror.sql("UPDATE t SET n = 0 WHERE id = 2");
            while (stalled.poll(1).stream().noneMatch(record -> record.topic().endsWith(".t"))) {
                assertThat(stalled.failure()).isNull();
            }
            mirror.storeOffsets(stalled.firstOffsets());
        }

        mirror.start();

        assertThat(mirror.catchUp()).containsExactly("t 2");
    }

    @Test
    void aNewPrimaryKeyReplacesEveryDocument() {
        start();

        mirror.sql("ALTER TABLE t DROP PRIMARY KEY; UPDATE t SET id = 0; ALTER TABLE t ADD PRIMARY KEY (n)");

        mirror.expect(
                "t",
                () -> Documents.selected(
                        database, "SELECT n, JSON_OBJECT('id', id, 'n', n) FROM " + mirror.name() + ".t"));
    }

    @Test
    void aStartOutlastsAConnectionThatBreaksAtAnyPoint() {
        try (Proxy proxy = Proxy.to(database.port())) {
            mirror.settings.put("database.port", String.valueOf(proxy.port()));
            startThroughCuts(proxy);
            mirror.catchUp();
            mirror.storeOffset();
            mirror.sql("DELETE FROM t WHERE id = 2");
            startThroughCuts(proxy);

            expect("t");
        }
    }

    @Test
    void anExchangedPartitionChangesBothTables() {
        mirror.sql("""
                CREATE TABLE spare LIKE t; INSERT INTO spare VALUES (0, 0);
                ALTER TABLE t PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (3), PARTITION high VALUES LESS THAN MAXVALUE)""");
        start();

        mirror.sql("ALTER TABLE t EXCHANGE PARTITION low WITH TABLE spare");

        expect("t");
        expect("spare");
    }

    @Test
    void aDroppedDatabaseOrARenamedTableLeavesNoDocument() {
        String other = mirror.name() + "_other";
        mirror.sql("CREATE DATABASE %1$s; CREATE TABLE %1$s.gone LIKE t; INSERT INTO %1$s.gone SELECT * FROM t"
                .formatted(other));
        mirror.settings.put("table.include.list", mirror.name() + ".*");
        start();
        assertThat(mirror.documents("gone").byId()).hasSize(3);

        mirror.sql("DROP DATABASE " + other + "; RENAME TABLE t TO renamed");

        expect("renamed");
        assertThat(mirror.documents("t").byId()).isEmpty();
        assertThat(mirror.documents("gone").byId()).isEmpty();
    }

    @Test
    void aStatementReachesATableThroughATriggerOfAnUncapturedOne() {
        mirror.settings.put("table.include.list", mirror.name() + "\\.(t|fence)");
        mirror.sql(
                "CREATE TABLE outside (id INT PRIMARY KEY); CREATE TRIGGER hit AFTER INSERT ON outside FOR EACH ROW DELETE FROM t WHERE id = NEW.id");
        start();

        mirror.sql("SET binlog_format = STATEMENT; INSERT INTO outside VALUES (2)");

        expect("t");
    }

    @Test
    void anXaTransactionThatWasPreparedBeforeTheStartArrives() {
        mirror.sql("XA START 'early'; UPDATE t SET n = 0; XA END 'early'; XA PREPARE 'early'");
        mirror.start();
        mirror.pollUntil(() -> mirror.documents("t").byId().size() == 3);

        mirror.sql("XA COMMIT 'early'");

        expect("t");
    }

    @Test
    void aResetBinlogIsNoticedThoughItHasGrownPastTheOldPosition() {
        String reset = kind.isMariaDb() || kind.toString().matches("mysql-(5.7|8.0)")
                ? "RESET MASTER;"
                : "RESET BINARY LOGS AND GTIDS;";
        awaitEndOfDumps();
        database.run(reset);
        start();
        mirror.close();

        mirror.sql("DELETE FROM t WHERE id = 1");
        // Two binlog files of one name differ only by the second of their creation.
        mirror.awaitOnServer("UNIX_TIMESTAMP() > " + database.value("SELECT UNIX_TIMESTAMP()"));
        awaitEndOfDumps();
        mirror.sql(reset
                + IntStream.range(10, 40)
                        .mapToObj(id -> "INSERT INTO t VALUES (" + id + ", 0);")
                        .collect(Collectors.joining()));
        mirror.start();

        expect("t");
    }

    @Test
    void aHarmlessAlterCostsNoPassAndATruncateNoneEither() {
        start();
        long passes = mirror.passes();

        for (String sql :
                new String[] {"ALTER TABLE t ADD note TEXT", "ALTER TABLE t COMMENT 'x', ADD KEY (n)", "TRUNCATE t"}) {
            mirror.sql(sql + "; REPLACE INTO t VALUES (4, 40, 'new')");
            expect("t");
        }

        assertThat(mirror.passes()).isEqualTo(passes);
    }

    /** MariaDB resets nothing while it believes that someone is reading. */
    private static void awaitEndOfDumps() {
        String dumps = "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'";
        Wait.upTo(Duration.ofMinutes(1))
                .until("no dump is left", () -> database.query(dumps).isEmpty());
    }

    private void startThroughCuts(Proxy proxy) {
        for (int bytes = 0; bytes < 20_000; bytes += 1_100) {
            proxy.cutAfter(bytes);
            mirror.start();
        }
    }

    private void start() {
        mirror.start();
        expect("t");
        mirror.storeOffset();
    }

    private void expect(String table) {
        mirror.expect(table, () -> Documents.inTable(database, mirror.name(), table));
    }
}
