package dev.millrace.source.poll;

import static dev.millrace.source.poll.Shop.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewsIT extends WithEachDatabase {
    private static final String VIEW = "CREATE OR REPLACE VIEW v AS SELECT id, a, updated_at FROM t";

    private Shop shopWith(String script) {
        Shop shop = new Shop(
                database,
                PollingIT.STAMPED + "INSERT INTO t SELECT n, n, '2024-01-01' FROM " + numbers(5) + ";" + script);
        shop.source.set("table.include.list", shop.name + "\\.(t|v)", "message.key.columns", shop.name + ".v:id");
        return shop;
    }

    @Test
    void pollsAJoinedViewWithItsColumnsTypes() {
        try (Shop shop = shopWith("""
                CREATE TABLE c (id INT PRIMARY KEY, name VARCHAR(9) CHARSET latin1, tags SET('a', 'b'), size ENUM('s', 'l'),
                    flag BOOLEAN, price DECIMAL(6, 2), seen TIMESTAMP NOT NULL);
                INSERT INTO c VALUES (1, 'Zoë', 'a,b', 'l', 1, 1.5, '2024-01-01');
                CREATE VIEW v AS SELECT t.id, name, tags, size, flag, price * t.a AS total, GREATEST(seen, updated_at) AS updated_at
                    FROM t JOIN c ON c.id = t.a""")) {
            shop.source.set("tinyint1.as.boolean", "true");
            assertThat(shop.source.problems()).isEmpty();
            shop.start();
            shop.source.pollUntil("the row has come", () -> shop.source.sent().contains("v 1"));
            assertThat(shop.source.documents("v").byId().get("1")).isEqualTo(Json.parse("""
                    {"id": 1, "name": "Zoë", "tags": ["a", "b"], "size": "l", "flag": true, "total": 1.50}"""));

            shop.sql("UPDATE c SET name = 'Al', seen = NOW()");
            shop.source.pollUntil(
                    "the change has come",
                    () -> shop.source
                            .documents("v")
                            .byId()
                            .get("1")
                            .path("name")
                            .asText()
                            .equals("Al"));
            try (SourceReader reader = SourceReader.ofPolling(shop.source.settings())) {
                assertThat(reader.tables())
                        .extracting(TableRows::name)
                        .containsExactly(shop.name + ".t", shop.name + ".v");
            }
        }
    }

    @Test
    void aPassFindsTheRowsThatLeftTheView() {
        try (Shop shop = shopWith(VIEW + " WHERE a > 1")) {
            shop.source.set("pass.interval.ms", "1", "page.max.rows", "2");
            shop.start();
            shop.mirror("v");
            shop.sql("UPDATE t SET a = 0 WHERE id = 2; DELETE FROM t WHERE id = 3");
            shop.mirror("v");
        }
    }

    @Test
    void aChangedViewIsLoadedAgainAndADroppedOneIsSwept() {
        try (Shop shop = shopWith(VIEW + " WHERE a > 3")) {
            shop.sql("GRANT SHOW VIEW ON %1$s.* TO %1$s".formatted(shop.name));
            shop.start();
            shop.mirror("v");
            shop.awaitLoad("v");
            shop.sql("CREATE OR REPLACE VIEW v AS SELECT id, a + 1 AS a, updated_at FROM t WHERE a < 3");
            shop.mirror("v");
            shop.sql("DROP VIEW v");
            shop.source.expect("v", new Documents(Map.of()));
        }
    }

    @Test
    void aBrokenViewKeepsItsDocumentsAndHoldsUpNoTable() {
        try (Shop shop =
                shopWith("CREATE TABLE u LIKE t; INSERT INTO u SELECT * FROM t; CREATE VIEW v AS SELECT * FROM u")) {
            shop.start();
            shop.mirror("v");
            shop.sql("RENAME TABLE u TO away");
            assertThat(shop.awaitTrouble("v")).contains("references invalid table", "Mend the view");
            shop.sql("INSERT INTO t VALUES (6, 6, NOW())");
            shop.mirror("t");
            assertThat(shop.source.documents("v").byId()).hasSize(5);

            shop.sql("INSERT INTO away VALUES (7, 7, NOW()); RENAME TABLE away TO u");
            shop.mirror("v");
        }
    }

    @Test
    void aWildcardTakesNoView() {
        try (Shop shop = shopWith(VIEW)) {
            shop.source.set("table.include.list", shop.name + "\\.v.*");
            assertThat(shop.source.problems().get("table.include.list"))
                    .contains(".v and no table. It is a view, which is polled only if");

            shop.source.set("table.include.list", shop.name + "\\..*");
            assertThat(shop.source.problems()).isEmpty();
            shop.start();
            shop.awaitLoad("t");
            assertThat(shop.rest("t")).isNotEmpty().noneMatch(sent -> sent.startsWith("v "));
        }
    }

    @Test
    void refusesAViewWithoutAKeyOrThatShowsAHiddenColumn() {
        try (Shop shop = shopWith(VIEW)) {
            shop.source.set("message.key.columns", "");
            assertThat(shop.source.problems().get("message.key.columns"))
                    .contains("is a view, so it has no key", shop.name + ".v:id");
            shop.source.set("message.key.columns", shop.name + ".v:nope");
            assertThat(shop.source.problems().get("message.key.columns")).contains("gives no column nope");

            shop.source.set(
                    "message.key.columns",
                    shop.name + ".v:id",
                    "table.include.list",
                    shop.name + "\\.v",
                    "column.exclude.list",
                    shop.name + "\\.t\\.a");
            assertThat(shop.source.problems()).containsOnlyKeys("column.exclude.list");
        }
    }

    /** A poll has these rows on different pages, so only the pass can notice. */
    @Test
    void reportsAKeyThatRepeatsBeyondThePagesEnd() {
        try (Shop shop = shopWith(
                "CREATE VIEW v AS SELECT LEAST(id, 4) AS id, a, updated_at + INTERVAL a DAY AS updated_at FROM t")) {
            shop.source.set("page.max.rows", "1");
            shop.start();
            assertThat(shop.awaitTrouble("v")).contains("gives several rows with the key");
        }
    }
}
