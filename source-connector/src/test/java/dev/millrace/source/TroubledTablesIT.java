package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Documents;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables that are hidden, missing, without a key, locked, or restored outside the binlog. */
class TroubledTablesIT extends WithEachDatabase {
    private static final String COLUMNS = " (id INT PRIMARY KEY, n INT NOT NULL)";
    private static int tests;

    private Mirror mirror;
    private int lastId = 100;

    @BeforeEach
    void createTables() {
        mirror = new Mirror(database, "troubled" + ++tests);
        mirror.sql("CREATE TABLE t" + COLUMNS + "; INSERT INTO t VALUES (1, 10), (2, 20); CREATE TABLE u LIKE t");
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @Test
    void aHiddenTableKeepsItsDocumentsAndIsReadWhenItIsGrantedAgain() {
        useAccountWithSelectOn("t", "u", "fence");
        start();
        mirror.close();
        mirror.sql("ALTER TABLE t ADD note TEXT; DELETE FROM t WHERE id = 1; REVOKE SELECT ON t FROM " + mirror.name());

        mirror.start();
        assertThat(awaitTrouble("t")).startsWith("hidden").contains("GRANT SELECT ON");
        assertThat(mirror.documents("t").byId()).hasSize(2);

        // A session does not learn of a global grant, so the source has to connect again.
        mirror.sql("GRANT SELECT ON *.* TO " + mirror.name());
        expect("t");
        assertThat(mirror.troubles()).isEmpty();
    }

    @Test
    void aLoggedTruncateOrDropEmptiesAHiddenTable() {
        mirror.sql("CREATE TABLE v LIKE t; INSERT INTO v VALUES (1, 1)");
        useAccountWithSelectOn("t", "u", "v", "fence");
        start();
        mirror.close();
        mirror.sql("REVOKE SELECT ON t FROM %1$s; REVOKE SELECT ON v FROM %1$s; GRANT SELECT (id) ON v TO %1$s"
                .formatted(mirror.name()));
        mirror.start();
        awaitTrouble("t");
        awaitTrouble("v");

        mirror.sql("DROP TABLE t; TRUNCATE v");

        mirror.pollUntil(() -> mirror.documents("t").byId().isEmpty()
                && mirror.documents("v").byId().isEmpty());
        assertThat(mirror.troubles()).containsOnlyKeys(mirror.name() + ".v");
    }

    @Test
    void aTableThatIsMissingAfterALostPositionIsHeldUntilItIsNamed() {
        mirror.settings.put("table.include.list", "%1$s.t, %1$s.u, %1$s.fence".formatted(mirror.name()));
        start();
        dropAndLosePosition("t");

        for (int run = 0; run < 2; run++) {
            mirror.start();
            assertThat(awaitTrouble("t")).startsWith("missing").contains("reread.tables");
            assertThat(mirror.documents("t").byId()).hasSize(2);
            mirror.storeOffset();
        }

        mirror.settings.put("reread.tables", mirror.name() + "\\.t");
        assertThat(mirror.problems()).isEmpty();
        mirror.start();
        mirror.pollUntil(() -> mirror.documents("t").byId().isEmpty());
        assertThat(mirror.troubles()).isEmpty();
    }

    @Test
    void aDocumentIsHeldWhileATableThatItEmbedsIsMissing() {
        mirror.sql(
                "CREATE TABLE lines_of (id INT PRIMARY KEY, t_id INT, KEY (t_id)); INSERT INTO lines_of VALUES (7, 1)");
        mirror.settings.putAll(Map.of(
                "table.include.list", mirror.name() + "\\.(u|fence)",
                "documents", "whole",
                "documents.whole.table", mirror.name() + ".t",
                "documents.whole.embed.items.table", mirror.name() + ".lines_of",
                "documents.whole.embed.items.on", "id = t_id"));
        mirror.start();
        mirror.catchUp();
        mirror.storeOffset();
        dropAndLosePosition("lines_of");

        for (int run = 0; run < 2; run++) {
            mirror.start();
            mirror.pollUntil(() -> mirror.troubles().containsKey("whole"));
            assertOtherTableFlows();
            assertThat(mirror.documents("whole").byId().get("1").path("items")).hasSize(1);
            mirror.storeOffset();
        }

        mirror.settings.put("reread.tables", mirror.name() + ".lines_of");
        assertThat(mirror.problems()).isEmpty();
        mirror.start();
        mirror.pollUntil(
                () -> mirror.documents("whole").byId().get("1").path("items").isEmpty());
    }

    @Test
    void aTableWithoutAKeyIsLeftOutUntilItHasOne() {
        start();
        mirror.sql("CREATE TABLE copy (id INT, n INT); INSERT INTO copy SELECT * FROM t");
        assertThat(awaitTrouble("copy")).startsWith("unusable").contains("no primary key");

        assertThat(mirror.problems()).isEmpty();
        mirror.start();
        awaitTrouble("copy");

        mirror.sql("ALTER TABLE copy ADD PRIMARY KEY (id)");
        expect("copy");
        assertThat(mirror.troubles()).isEmpty();
    }

    @Test
    void aLockedTableHoldsUpNeitherTheLogNorAStartNorAnotherLoad() throws SQLException {
        mirror.sql("CREATE TABLE child (id INT PRIMARY KEY, t_id INT,"
                + " FOREIGN KEY (t_id) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO child VALUES (1, 1)");
        start();
        try (Connection session = database.connect();
                Statement restore = session.createStatement()) {
            session.setCatalog(mirror.name());
            restore.execute("LOCK TABLES child WRITE");
            restore.execute("ALTER TABLE child DISABLE KEYS");
            assertOtherTableFlows();

            mirror.settings.put("reread.tables", mirror.name() + ".*");
            assertThat(mirror.problems()).isEmpty();
            mirror.sql("SET sql_log_bin = 0; INSERT INTO u VALUES (1, 1)");
            mirror.start();
            assertThat(awaitTrouble("child")).startsWith("locked");
            mirror.pollUntil(() -> mirror.documents("u").byId().containsKey("1"));
            restore.execute("INSERT INTO child VALUES (2, 2)");
        }
        expect("child");
        mirror.sql("DELETE FROM t WHERE id = 1");
        expect("child");
        assertThat(mirror.troubles()).isEmpty();
    }

    @Test
    void tablesThatAreRestoredOutsideTheLogAreReadUntilTheirRowsHaveArrived() {
        mirror.sql("CREATE TABLE migrated LIKE t; INSERT INTO migrated VALUES (1, 1)");
        start();
        mirror.close();
        String second = database.value("SELECT UNIX_TIMESTAMP() + 1");
        mirror.awaitOnServer("UNIX_TIMESTAMP() > " + second);
        mirror.sql(
                "SET sql_log_bin = 0; DROP TABLE migrated; CREATE TABLE migrated LIKE t; INSERT INTO migrated VALUES (5, 50)");
        mirror.sql("SET sql_log_bin = 1; ALTER TABLE migrated COMMENT 'hides the restore', FORCE");
        mirror.sql("SET sql_log_bin = 0; DROP TABLE t; CREATE TABLE t" + COLUMNS + "; INSERT INTO t VALUES (3, 30)");

        mirror.start();
        mirror.catchUp();
        mirror.sql("SET sql_log_bin = 0; CREATE TABLE added LIKE t; INSERT INTO added VALUES (1, 1)");
        expect("t");
        expect("added");
        mirror.sql("SET sql_log_bin = 0; INSERT INTO t VALUES (4, 40); INSERT INTO added VALUES (2, 2)");

        expect("t");
        expect("added");
        expect("migrated");
        assertThat(mirror.records()).doesNotContainKey(mirror.name() + ".u");
    }

    private void useAccountWithSelectOn(String... tables) {
        mirror.sql("CREATE USER %1$s IDENTIFIED BY 'p'; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s"
                .formatted(mirror.name()));
        for (String table : tables) {
            mirror.sql("GRANT SELECT ON " + table + " TO " + mirror.name());
        }
        mirror.settings.putAll(Map.of("database.user", mirror.name(), "database.password", "p"));
    }

    private void dropAndLosePosition(String table) {
        mirror.close();
        mirror.sql("DROP TABLE " + table);
        database.purgeBinlog();
    }

    /** Returns what the metric says of the table, once a later change to another table has come through. */
    private String awaitTrouble(String table) {
        String name = mirror.name() + "." + table;
        mirror.pollUntil(() -> mirror.troubles().containsKey(name));
        assertOtherTableFlows();
        return mirror.troubles().get(name);
    }

    /** The second change follows any marker that was due when the first was made. */
    private void assertOtherTableFlows() {
        for (int change = 0; change < 2; change++) {
            String id = Integer.toString(++lastId);
            mirror.sql("INSERT INTO u VALUES (" + id + ", 0)");
            mirror.pollUntil(() -> mirror.documents("u").byId().containsKey(id));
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
