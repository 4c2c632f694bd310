package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither a slip in the settings nor a migration makes the binlog source publish a column that should be hidden. */
class HiddenColumnsIT extends WithEachDatabase {
    private static final String EXCLUDE = "column.exclude.list";
    private static int tests;

    private Mirror mirror;

    @BeforeEach
    void createTables() {
        mirror = new Mirror(database, "hidden" + ++tests);
        mirror.sql("""
                CREATE TABLE t (id INT PRIMARY KEY, password VARCHAR(60), n INT);
                CREATE TABLE u (id INT PRIMARY KEY, t_id INT, password VARCHAR(60), KEY (t_id));
                INSERT INTO t VALUES (1, 'hunter2', 1);
                INSERT INTO u VALUES (1, 1, 'hunter2')""");
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @Test
    void aNameThatHidesNothingIsRefusedWithTheNearest() {
        for (String slip : new String[] {"\\.t\\.pasword", "\\.t\\.(n|pasword)", "\\.tt\\.password"}) {
            mirror.settings.put(EXCLUDE, mirror.name() + slip);
            assertThat(mirror.problems().get(EXCLUDE)).as(slip).contains(mirror.name() + ".t.password");
        }
        mirror.settings.put("column.exclude.allow.missing", "true");
        assertThat(mirror.problems()).isEmpty();

        mask("pasword");
        assertThat(mirror.problems().get("transforms.hide.fields")).contains("'pasword'", "t.password");
        join();
        mask("us.pasword");
        assertThat(mirror.problems().get("transforms.hide.fields")).contains("doc.us.password");
        mask("us.password");
        assertThat(mirror.problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t CHANGE password pw TEXT",
                "SET sql_log_bin = 0; ALTER TABLE t RENAME COLUMN password TO pw; SET sql_log_bin = 1;"
                        + " ALTER TABLE t COMMENT 'looked at again'",
                "CREATE TABLE _t_gho (id INT PRIMARY KEY, pw TEXT, n INT); INSERT INTO _t_gho SELECT * FROM t;"
                        + " RENAME TABLE t TO _t_del, _t_gho TO t"
            })
    void aRenameStopsThatTableAloneAlsoAfterARestart(String migration) {
        mirror.settings.put(EXCLUDE, ".*\\.password");
        start();

        mirror.sql(migration + "; UPDATE t SET n = 2");
        assertHeld("t");
        assertThat(mirror.documents("t").byId()).hasSize(1);
        mirror.storeOffset();
        mirror.start();
        assertHeld("t");

        mirror.settings.put(EXCLUDE, ".*\\.(password|pw)");
        mirror.start();
        mirror.pollUntil(() -> text("t").contains("\"n\":2"));
        assertThat(text("t")).doesNotContain("hunter2");
    }

    @Test
    void aDroppedColumnStopsNothingAndAReviewedOneReleasesItsTable() {
        mirror.settings.put(EXCLUDE, ".*\\.password");
        start();
        mirror.sql("ALTER TABLE t DROP password");
        mirror.catchUp();
        mirror.sql("ALTER TABLE t ADD nick CHAR(5) DEFAULT 'north'");
        mirror.pollUntil(() -> text("t").contains("north"));

        mirror.storeOffset();
        mirror.close();
        mirror.sql("ALTER TABLE u DROP password, ADD nick CHAR(5) DEFAULT 'south'");
        mirror.start();
        assertHeld("u");
        mirror.settings.put("column.reviewed.list", ".*\\.u\\.nick");
        mirror.start();
        mirror.pollUntil(() -> text("u").contains("south"));
    }

    @Test
    void aTableUnderANewNameDoesNotShowWhatTheOldOneHid() {
        mirror.settings.put(EXCLUDE, mirror.name() + "\\.t\\.password");
        start();

        mirror.sql("RENAME TABLE t TO members");

        assertHeld("members");
    }

    /** No worker runs the transform here, so a rename shows as the new name in the records. */
    @Test
    void aRenameOfAMaskedColumnStopsItsTableAndItsDocument() {
        join();
        mask("us.password");
        start();
        mirror.storeOffset();
        mirror.close();
        mirror.sql("ALTER TABLE u RENAME COLUMN password TO pw");
        mirror.start();
        mirror.pollUntil(() -> text("u").contains("pw"));
        awaitStop("doc");
        assertThat(text("doc")).doesNotContain("pw");

        mask("password, us.pw");
        start();
        mirror.sql("ALTER TABLE t RENAME COLUMN password TO secret");
        awaitStop(mirror.name() + ".t");
        assertThat(text("t")).doesNotContain("secret");
    }

    @Test
    void settingsThatWereNeverValidatedStopOnlyATableThatLeaks() {
        start();
        mirror.storeOffset();
        mirror.settings.put(EXCLUDE, ".*\\.t\\.pasword, .*\\.u\\.long_gone");
        mirror.start();

        mirror.sql("UPDATE t SET n = 2; UPDATE u SET t_id = 2");

        mirror.pollUntil(() -> text("u").contains("\"t_id\":2"));
        assertThat(text("t")).contains("\"n\":1");
    }

    private void start() {
        mirror.start();
        mirror.catchUp();
    }

    private void assertHeld(String table) {
        awaitStop(mirror.name() + '.' + table);
        assertThat(text(table)).doesNotContain("hunter2", "south");
    }

    /** The fence shows that the other tables go on. */
    private void awaitStop(String name) {
        mirror.pollUntil(() -> mirror.troubles().getOrDefault(name, "").contains("column.reviewed.list"));
        int fence = 1000 + ++tests;
        mirror.sql("INSERT INTO fence VALUES (" + fence + ")");
        mirror.pollUntil(() -> mirror.documents("fence").byId().containsKey(Integer.toString(fence)));
    }

    private String text(String table) {
        return mirror.documents(table).byId().toString();
    }

    private void mask(String fields) {
        mirror.settings.putAll(Map.of(
                "transforms", "hide",
                "transforms.hide.type", "dev.millrace.transforms.MaskFields",
                "transforms.hide.fields", fields));
    }

    private void join() {
        mirror.settings.putAll(Map.of(
                "documents",
                "doc",
                "documents.doc.table",
                mirror.name() + ".t",
                "documents.doc.embed.us.table",
                mirror.name() + ".u",
                "documents.doc.embed.us.on",
                "id = t_id"));
    }
}
