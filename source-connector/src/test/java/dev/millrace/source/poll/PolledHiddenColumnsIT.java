package dev.millrace.source.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import org.junit.jupiter.api.Test;

/** Neither a slip in the settings nor a migration makes the polling source publish a column that should be hidden. */
class PolledHiddenColumnsIT extends WithEachDatabase {
    private static final String EXCLUDE = "column.exclude.list";
    private static final String TABLES = """
            CREATE TABLE t (id INT PRIMARY KEY, password VARCHAR(60), updated_at TIMESTAMP NULL, KEY (updated_at));
            INSERT INTO t VALUES (1, 'hunter2', NOW());
            CREATE TABLE u LIKE t""";

    @Test
    void aNameThatHidesNothingIsRefusedForTablesAndStatements() {
        try (Shop shop = new Shop(database, TABLES)) {
            shop.source.set(EXCLUDE, shop.name + "\\.t\\.pasword");
            assertThat(shop.source.problems().get(EXCLUDE)).contains(shop.name + ".t.password");

            shop.source
                    .set("table.include.list", "", "statement", "SELECT * FROM t")
                    .set("statement.name", shop.name + ".view", "statement.key.columns", "id")
                    .set(EXCLUDE, shop.name + "\\.t\\.password");
            assertThat(shop.source.problems().get(EXCLUDE)).contains(shop.name + ".view.password");
            shop.source.set(EXCLUDE, shop.name + "\\.view\\.password");
            assertThat(shop.source.problems()).isEmpty();
        }
    }

    @Test
    void aRenameStopsThatTableAloneAlsoAfterARestart() {
        try (Shop shop = new Shop(database, TABLES)) {
            shop.source.set(EXCLUDE, ".*\\.password").start();
            shop.awaitLoad("t");
            shop.rest("t");

            shop.sql("ALTER TABLE t RENAME COLUMN password TO pw");
            assertHeld(shop);
            shop.source.storeOffsets();
            shop.source.start();
            assertHeld(shop);

            shop.source.set("column.reviewed.list", ".*\\.t\\.pw").start();
            shop.source.pollUntil("t is sent again", () -> text(shop).contains("hunter2"));
        }
    }

    @Test
    void aRenameUnderAStatementStopsOnlyTheStatement() {
        try (Shop shop = new Shop(database, TABLES)) {
            shop.source
                    .set("table.include.list", shop.name + "\\.u", "statement", "SELECT * FROM t")
                    .set("statement.name", shop.name + ".view", "statement.key.columns", "id")
                    .set(EXCLUDE, ".*\\.password")
                    .start();
            shop.awaitLoad("view");

            shop.sql("ALTER TABLE t RENAME COLUMN password TO pw");

            assertThat(shop.awaitTrouble("view")).contains("pw");
            shop.rest("u");
            assertThat(shop.source.documents("view").byId().toString()).doesNotContain("hunter2");
        }
    }

    private static void assertHeld(Shop shop) {
        assertThat(shop.awaitTrouble("t")).contains("pw", "column.reviewed.list");
        shop.rest("u");
        assertThat(text(shop)).contains("id").doesNotContain("hunter2");
    }

    private static String text(Shop shop) {
        return shop.source.documents("t").byId().toString();
    }
}
