package dev.millrace.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Json;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainIT {
    @Test
    void followsRowsOfTablesAndDocuments(@TempDir Path folder) {
        try (Shop shop = new Shop("traced", 10)) {
            shop.sql("""
                    CREATE TABLE line (shop VARCHAR(9), no INT, item INT, region CHAR(2), PRIMARY KEY (shop, no));
                    INSERT INTO line VALUES ('north', 1, 1, 'eu'), ('north', 2, 1, 'us');
                    UPDATE item SET stock = id""");
            shop.source.putAll(Map.of(
                    "documents", "offers",
                    "documents.offers.database", "traced",
                    "documents.offers.sql",
                            "SELECT i.id, i.title, COUNT(l.no) AS sold FROM item i LEFT JOIN line l ON l.item = i.id"
                                    + " WHERE i.title LIKE 'run%' AND i.stock BETWEEN 1 AND 5 GROUP BY i.id"));
            shop.source.put("shared.topic.tables", ".*line");
            shop.sink.putAll(Map.of(
                    "transforms", "few",
                    "transforms.few.type", "dev.millrace.transforms.FilterRows",
                    "transforms.few.tables", ".*item",
                    "transforms.few.condition", "row.id > 4"));
            previewsFilesAndWritesNothing(shop, shop.save(folder));

            shop.start();
            shop.run("wait").expect(0);
            assertThat(explain(shop, "line", "no=2, shop=NORTH").expect(0).out())
                    .contains("traced.traced.line/north:2 is right");
            assertThat(explain(shop, "item", "1").expect(0).out()).contains("The sink's transform few", "row.id > 4");
            assertThat(explain(shop, "offers", "1").expect(0).out()).containsPattern("\"sold\" ?: ?2");
            assertThat(explain(shop, "offers", "9").expect(0).out())
                    .contains("i.stock BETWEEN 1 AND 5")
                    .doesNotContain("LIKE");
            assertThat(explain(shop, "offers", "99").expect(0).out()).contains("has no such row");
            assertThat(explain(shop, "line", "north").expect(2).err()).contains("shop=VALUE,no=VALUE");
            assertThat(explain(shop, "item", "1 OR 1=1").expect(2).err()).contains("id (int)");
            assertThat(explain(shop, "items", "1").expect(2).err()).contains("traced.item");

            shop.sql("SET sql_log_bin = 0; DELETE FROM line WHERE no = 1; UPDATE item SET id = 11 WHERE id = 10");
            assertThat(explain(shop, "line", "north:1").expect(1).out())
                    .contains("should not exist", "millrace repair", "--table traced.line");
            assertThat(explain(shop, "item", "11").expect(1).out()).contains("traced.traced.item/11 is missing");
            assertThat(explain(shop, "offers", "1").expect(1).out()).containsPattern("sold +1 +2");

            // A change that is only on its way is no difference.
            shop.sql("UPDATE item SET title = 'boot' WHERE id = 6");
            explain(shop, "item", "6").expect(0);

            shop.sql("SET sql_log_bin = 0; RENAME TABLE line TO former_line");
            assertThat(shop.run("status").expect(1).out()).contains("would not accept documents.offers.sql");
        }
    }

    private static void previewsFilesAndWritesNothing(Shop shop, Path files) {
        JsonNode items = Cli.run("preview", "--json", "--table=item", "--limit=2", files)
                .expect(0)
                .json()
                .at("/tables/0");
        assertThat(items.path("documents").findValuesAsText("index")).containsExactly(shop.index(), shop.index());
        assertThat(items.at("/documents/0/source"))
                .isEqualTo(Json.parse("{\"id\": 5, \"title\": \"running shoe 5\", \"stock\": 5}"));
        assertThat(items.path("mappings")
                        .path(shop.index())
                        .at("/properties/title/type")
                        .asText())
                .isEqualTo("text");
        assertThat(Cli.run("preview", "--table=offers", "--key=1", files)
                        .expect(0)
                        .out())
                .contains("Document traced.offers/1", "\"sold\":2");
        assertThat(shop.stack.search().request("GET", "/traced*")).isEmpty();
    }

    private static Cli explain(Shop shop, String table, String key) {
        return shop.run("explain", "--table", table, "--key", key);
    }
}
