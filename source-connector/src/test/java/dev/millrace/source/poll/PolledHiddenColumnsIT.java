package dev.millrace.source.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.connection.WithEachDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Neither a slip in the settings nor a migration makes the polling source publish a column that should be hidden. */
class PolledHiddenColumnsIT extends WithEachDatabase {
    private static final String EXCLUDE = "column.exclude.list";
    private static final String REVIEWED = "column.reviewed.list";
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

    @Test
    void aStatementMayUseAnExcludedColumnButNotSendIt() {
        try (Shop shop = new Shop(database, TABLES)) {
            shop.source
                    .set("statement.name", shop.name + ".view", "statement.key.columns", "id")
                    .set(EXCLUDE, shop.name + "\\.t\\.password");
            Map<String, String> statements = Map.of(
                    "SELECT id, updated_at, password AS x FROM t WHERE updated_at > :sql_last_value", "x",
                    "SELECT * FROM t", "password",
                    "SELECT id, updated_at, SHA2(password, 256) AS digest FROM t", "digest",
                    "SELECT id, updated_at, '' AS note FROM u UNION SELECT id, updated_at, password FROM t", "note",
                    "SELECT id, updated_at, LOWER(password) AS Password FROM t", "Password",
                    "SELECT * FROM u UNION ALL SELECT * FROM t", "password");
            statements.forEach((statement, column) -> {
                shop.source.set("statement", statement, REVIEWED, "");
                assertThat(shop.source.problems().get(EXCLUDE))
                        .as(statement)
                        .contains(shop.name + ".view." + column, shop.name + ".t.password");
                assertThat(shop.source
                                .set(REVIEWED, shop.name + ".view." + column)
                                .problems())
                        .isEmpty();
            });

            shop.source.set(REVIEWED, "", "statement", """
                    SELECT id, u.updated_at FROM u JOIN t USING (id) WHERE t.password <> '' AND u.updated_at > :sql_last_value""");
            assertThat(shop.source.problems()).isEmpty();
            assertThat(shop.source
                            .set("statement", "SELECT id, u.updated_at, u.password AS x FROM u JOIN t USING (id)")
                            .problems())
                    .isEmpty();
            assertThat(shop.source.set("statement", "SELECT * FROM u").problems())
                    .isEmpty();
        }
    }

    @Test
    void aViewThatBeginsToShowAnExcludedColumnStopsAlone() {
        String view = "CREATE OR REPLACE VIEW v AS SELECT %s FROM below";
        String views = "; CREATE VIEW below AS SELECT * FROM t; " + view.formatted("id, updated_at");
        try (Shop shop = new Shop(database, TABLES + views)) {
            shop.source
                    .set("table.include.list", shop.name + "\\.u," + shop.name + "\\.v")
                    .set("message.key.columns", shop.name + ".v:id", EXCLUDE, shop.name + "\\.t\\.password")
                    .start();
            shop.awaitLoad("v");

            shop.sql(view.formatted("*"));

            assertThat(shop.awaitTrouble("v")).contains(shop.name + ".v.password", shop.name + ".t.password");
            shop.rest("u");
            assertThat(shop.source.documents("v").byId().toString()).doesNotContain("hunter2");
            assertThat(shop.source.problems().get(EXCLUDE)).contains(shop.name + ".v.password", REVIEWED);
            assertThat(shop.source.set(EXCLUDE, ".*\\.password").problems()).isEmpty();
        }
    }

    @Test
    void aViewCannotRenameAnExcludedColumn() {
        String views = """
                ; CREATE VIEW below AS SELECT id, updated_at, id + 1 AS next, password AS pw FROM t;
                CREATE VIEW v AS SELECT id, updated_at, next, UPPER(pw) AS shown FROM below""";
        try (Shop shop = new Shop(database, TABLES + views)) {
            shop.source
                    .set("table.include.list", shop.name + "\\.v")
                    .set("message.key.columns", shop.name + ".v:id", EXCLUDE, shop.name + "\\.t\\.password");
            assertThat(shop.source.problems().get(EXCLUDE)).contains(shop.name + ".v.next", "SHOW VIEW");

            shop.sql("GRANT SHOW VIEW ON %1$s.* TO %1$s".formatted(shop.name));

            assertThat(shop.source.problems().get(EXCLUDE)).contains(shop.name + ".v.shown", shop.name + ".t.password");
            assertThat(shop.source.set(EXCLUDE, ".*\\.(password|shown)").problems())
                    .isEmpty();
        }
    }

    @Test
    void aStatementThatShowsAnExcludedColumnStopsAlone() {
        try (Shop shop = new Shop(database, TABLES)) {
            shop.source
                    .set("statement", "SELECT id, updated_at, password AS x FROM t")
                    .set("statement.name", shop.name + ".view", "statement.key.columns", "id")
                    .set(EXCLUDE, ".*\\.password")
                    .start();

            assertThat(shop.awaitTrouble("view")).contains(shop.name + ".t.password");
            assertThat(shop.rest("t")).isNotEmpty().noneMatch(sent -> sent.startsWith("view "));
        }
    }

    @Test
    void aHiddenColumnCannotBeInTheKey() {
        try (Shop shop = new Shop(database, """
                CREATE TABLE t (email VARCHAR(60) PRIMARY KEY, id INT NOT NULL UNIQUE, updated_at TIMESTAMP NULL);
                INSERT INTO t VALUES ('a@example.com', 1, '2024-01-01'), ('b@example.com', 2, '2024-01-02')""")) {
            shop.source.set(EXCLUDE, ".*\\.email");
            assertThat(shop.source.problems().toString()).contains("email is in the key");
            shop.source
                    .set(EXCLUDE, "", "transforms", "hide", "transforms.hide.fields", "email")
                    .set("transforms.hide.type", "dev.millrace.transforms.MaskFields");
            assertThat(shop.source.problems().toString()).contains("email is in the key", "allow.key");

            assertThat(shop.source.set("transforms.hide.allow.key", "true").problems())
                    .isEmpty();
            shop.source.set("transforms.hide.allow.key", "false", "message.key.columns", shop.name + ".t:id");
            assertThat(shop.source.problems()).isEmpty();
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
