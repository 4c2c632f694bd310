package dev.millrace.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.ValueKind;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Documents;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SelectDocumentsIT extends WithEachDatabase {
    private static final String DOC = "doc";
    private static int tests;

    private Mirror mirror;

    @BeforeEach
    void createShop() {
        mirror = new Mirror(database, "selects" + ++tests);
        mirror.settings.put("table.include.list", mirror.name() + "\\.fence");
        mirror.sql("""
                CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20), visits INT);
                CREATE TABLE products (id INT PRIMARY KEY, brand_id INT, name VARCHAR(20), visits INT, KEY (brand_id));
                CREATE TABLE meta (id INT PRIMARY KEY, product_id INT, k VARCHAR(20), v LONGTEXT, KEY (product_id));
                CREATE TABLE rates (currency CHAR(3) PRIMARY KEY, rate INT, note TEXT);
                INSERT INTO brands VALUES (1, 'north', 0), (2, 'south', 0);
                INSERT INTO products VALUES (1, 1, 'kettle', 0), (2, 1, 'pan', 0), (3, 2, 'lid', 0);
                INSERT INTO meta VALUES (1, 1, 'price', '9'), (2, 1, 'colour', 'red'), (3, 2, 'price', '4'), (4, 3, 'maker', '2');
                INSERT INTO rates VALUES ('EUR', 2, '');
                """);
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @Test
    void aChangeCostsOnlyTheDocumentsThatDependOnIt() {
        start("""
                SELECT p.id, b.name, (SELECT v FROM meta WHERE product_id = p.id AND k = 'price') AS price,
                    (SELECT rate FROM rates WHERE currency = 'EUR') AS rate
                FROM products p JOIN brands b ON b.id = p.brand_id""");

        assertThat(after("UPDATE products SET name = 'x', visits = 1; UPDATE brands SET visits = 1"))
                .isEmpty();
        assertThat(after("UPDATE meta SET v = 'blue' WHERE k = 'colour'; UPDATE rates SET note = 'x'"))
                .isEmpty();
        assertThat(after("INSERT INTO rates VALUES ('USD', 1, '')")).isEmpty();
        assertThat(after("UPDATE meta SET k = 'PRÏCE' WHERE id = 4")).containsExactly("3");
        assertThat(after("UPDATE brands SET name = 'east' WHERE id = 1")).containsExactlyInAnyOrder("1", "2");
        assertThat(mirror.passes()).isEqualTo(2);
        assertThat(after("UPDATE rates SET rate = 3")).hasSize(3);
        assertThat(document("3")).isEqualTo("{'id':3,'name':'south','price':'2','rate':3}");
    }

    @Test
    void theUsualStatementsNeedNoPass() {
        mirror.sql("CREATE VIEW counts AS SELECT product_id, COUNT(*) AS n FROM meta GROUP BY product_id");
        mirror.sql(
                "CREATE VIEW unpriced AS SELECT id FROM products WHERE id NOT IN (SELECT product_id FROM meta WHERE k = 'price')");
        List<String> statements = List.of(
                "SELECT p.id, c.n FROM products p LEFT JOIN counts c ON c.product_id = p.id",
                "WITH c AS (SELECT product_id id, COUNT(*) n FROM meta GROUP BY 1) SELECT id, n FROM products JOIN c USING (id)",
                "SELECT p.id, MAX(m.v) n FROM products p, meta m WHERE m.product_id = p.id GROUP BY p.id, p.name",
                "SELECT p.id, m.v n FROM meta m RIGHT JOIN products p ON m.product_id = p.id && m.k = 'price'",
                "SELECT id, 0 + (id IN (SELECT product_id FROM meta WHERE k = 'price')) n FROM products",
                "SELECT id, 1 n FROM products WHERE id NOT IN (SELECT product_id FROM meta WHERE k = 'price')",
                "SELECT id, 1 n FROM products p WHERE NOT EXISTS (SELECT * FROM meta WHERE product_id = p.id AND k = 'price')",
                "SELECT p.id, m.v n FROM products p LEFT JOIN meta m ON m.id = (SELECT MAX(id) FROM meta WHERE product_id = p.id)",
                "SELECT id, (SELECT COUNT(*) FROM brands WHERE id IN (SELECT v FROM meta WHERE product_id = p.id AND k = 'maker')) n FROM products p",
                "SELECT id, (SELECT MIN(name) FROM brands b WHERE EXISTS (SELECT 1 FROM meta WHERE meta.id = b.id AND product_id = p.id)) n FROM products p",
                "SELECT p.id, m.v n FROM products p LEFT JOIN meta m ON m.product_id = p.id AND m.k = 'price' GROUP BY p.id, m.v",
                "SELECT id, 1 n FROM unpriced",
                "WITH c AS (SELECT product_id p, k, MAX(v) v FROM meta GROUP BY 1, 2) SELECT id, CONCAT(a.v, b.v) n FROM products JOIN c a ON a.p = id AND a.k = 'price' LEFT JOIN c b ON b.p = id AND b.k = 'colour'",
                "SELECT product_id id, COUNT(*) n FROM meta GROUP BY product_id HAVING n > 0",
                "SELECT p.id, t.v n FROM products p JOIN (SELECT *, ROW_NUMBER() OVER w r FROM meta WINDOW w AS (PARTITION BY product_id ORDER BY id DESC)) t ON t.product_id = p.id AND r = 1",
                "SELECT p.id, (SELECT COUNT(*) FROM products s WHERE s.brand_id = p.brand_id) n FROM products p",
                "SELECT p.id, b.name n FROM products p JOIN meta m ON m.product_id = p.id AND m.k = 'maker' JOIN brands b ON b.id = m.v",
                "SELECT * FROM (SELECT p.id, CONVERT(p.visits MOD 2, DECIMAL(3, 1)) n FROM products p) full");
        Map<String, String> byName = new TreeMap<>();
        statements.forEach(statement -> byName.put(DOC + byName.size(), statement));
        byName.forEach(mirror::select);
        mirror.start();
        mirror.catchUp();
        long loads = mirror.passes();

        mirror.sql("""
                UPDATE meta SET product_id = 3 WHERE id = 3; INSERT INTO meta VALUES (5, 2, 'size', 'xl');
                UPDATE products SET brand_id = 2, visits = 1 WHERE id = 2; UPDATE brands SET name = 'west'""");

        mirror.expectAll(
                byName.keySet(),
                name -> Documents.selected(
                        database,
                        "USE %s; SELECT id, JSON_OBJECT('id', id, 'n', n) FROM (%s) result"
                                .formatted(mirror.name(), byName.get(name))));
        assertThat(mirror.passes()).isEqualTo(loads);
    }

    @Test
    void valuesHaveTheirTablesFormsAtEveryLevelOnEveryServer() {
        mirror.sql("""
                CREATE TABLE things (id INT PRIMARY KEY, f FLOAT, d DECIMAL(6,2), at DATETIME(3), ts TIMESTAMP NULL, bits BIT(4),
                    bin VARBINARY(4), size ENUM('s', 'l'), tags SET('a', 'b'), j JSON, y YEAR, z INT(4) ZEROFILL, t TIME,
                    l VARCHAR(9) CHARACTER SET latin1, pt POINT);
                SET time_zone = '+00:00';
                INSERT INTO things VALUES (1, 0.1234567, 19.9, '2024-05-06 07:08:09.12', '2024-05-06 07:08:09', 5, x'ff00', 'l', 'a,b',
                    '{"a": [1]}', 2024, 7, '-01:02:03', 'é"', POINT(1, 2))""");
        List<String> columns =
                List.of("f", "d", "at", "ts", "bits", "bin", "size", "tags", "j", "y", "z", "t", "l", "pt");
        String pairs = columns.stream().map(name -> "'" + name + "', " + name).collect(joining(", "));
        mirror.settings.put("table.include.list", mirror.name() + "\\.(fence|things)");

        start("SELECT t.*, (SELECT JSON_ARRAYAGG(JSON_OBJECT('id', id, " + pairs
                + ")) FROM things i WHERE i.id = t.id) AS nested FROM things t");

        JsonNode row = mirror.documents("things").byId().get("1");
        ObjectNode document = (ObjectNode) mirror.documents(DOC).byId().get("1").deepCopy();
        assertThat(document.remove("nested").get(0)).isEqualTo(row);
        assertThat(document).isEqualTo(row);
    }

    @Test
    void builtValuesAreTypedAndListsHaveOneOrder() {
        start("""
                SELECT p.id, p.id > 1 AS later, EXISTS (SELECT 1 FROM meta WHERE product_id = p.id AND k = 'maker') AS made,
                    COALESCE(m.list, JSON_ARRAY()) AS list, m.names, JSON_ARRAY(p.name, 'x') AS inputs,
                    JSON_OBJECT('on', IF(p.id = 1, TRUE, FALSE), 'half', p.id / 2, 'all', m.list) AS more, COUNT(*)
                FROM products p LEFT JOIN (
                    SELECT product_id, JSON_ARRAYAGG(JSON_OBJECT('k', k, 'n', id + 1)) AS list, GROUP_CONCAT(k) AS names
                    FROM meta WHERE product_id <> 2 GROUP BY product_id) m ON m.product_id = p.id
                GROUP BY p.id ORDER BY (SELECT COUNT(*) FROM brands)""");

        String list = "[{'k':'colour','n':3},{'k':'price','n':2}]";
        assertThat(document("1"))
                .isEqualTo("{'id':1,'later':false,'made':false,'list':" + list
                        + ",'names':'price,colour','inputs':['kettle','x'],'more':{'on':true,'half':0.5,'all':" + list
                        + "},'COUNT(*)':1}");
        assertThat(document("2")).contains("'later':true", "'list':[]", "'all':null");
        Schema row = described().rowSchema();
        assertThat(row.field("list").schema().valueSchema().field("n").schema().type())
                .isEqualTo(Schema.Type.INT64);
        assertThat(ValueKind.of(row.field("more").schema().field("half").schema()))
                .isEqualTo(ValueKind.DECIMAL);
    }

    @Test
    void jsonStaysJsonThroughAChoice() {
        mirror.sql("ALTER TABLE brands ADD extra JSON; UPDATE brands SET extra = '[1]' WHERE id = 1");

        start("SELECT id, COALESCE(extra, JSON_ARRAY()) AS extra, JSON_EXTRACT(extra, '$[0]') AS head,"
                + " JSON_SET(JSON_OBJECT(), '$.x', JSON_OBJECT('n', COUNT(*))) AS made FROM brands GROUP BY id");

        assertThat(document("1") + document("2"))
                .isEqualTo(
                        "{'id':1,'extra':[1],'head':1,'made':{'x':{'n':1}}}{'id':2,'extra':[],'head':null,'made':{'x':{'n':1}}}");
    }

    @Test
    void aStatementReadsTheJsonThatItBuilds() {
        mirror.sql(
                "CREATE TABLE places (id INT PRIMARY KEY, lat FLOAT, name VARCHAR(9) CHARACTER SET latin1); INSERT INTO places VALUES (1, 1.5, 'ü')");

        start("""
         SELECT id, JSON_EXTRACT(place, '$.lat') + 1 AS next, place, (SELECT JSON_ARRAYAGG(name) FROM places) AS names
         FROM (SELECT id, JSON_OBJECT('lat', lat) AS place FROM places) p""");

        assertThat(document("1")).isEqualTo("{'id':1,'next':2.5,'place':{'lat':1.5},'names':['ü']}");
    }

    @Test
    void groupsOfSeveralTablesHaveAllTheirColumnsForAKey() {
        start(
                "SELECT b.id, m.k, COUNT(*) AS n FROM brands b JOIN products p ON p.brand_id = b.id JOIN meta m ON m.product_id = p.id GROUP BY b.id, m.k");

        after("DELETE FROM meta WHERE k = 'colour'");

        assertThat(mirror.documents(DOC).byId()).containsOnlyKeys("1:price", "2:maker");
    }

    @Test
    void listsAndChoicesOfBuiltValuesAreTyped() {
        start("""
         SELECT id, JSON_ARRAY(12345678901234.123456, id) AS numbers,
             IF(id = 1, JSON_OBJECT('a', name), JSON_OBJECT('a', 'x', 'b', id > 1)) AS chosen,
             (SELECT JSON_OBJECTAGG(k, ids) FROM (SELECT k, JSON_ARRAYAGG(-id) AS ids FROM meta GROUP BY k) m WHERE k = 'price') AS map
         FROM products""");

        assertThat(document("2"))
                .isEqualTo(
                        "{'id':2,'numbers':[12345678901234.123456,2],'chosen':{'a':'x','b':true},'map':{'price':[-3,-1]}}");
        assertThat(described().rowSchema().field("chosen").schema().fields())
                .map(Field::name)
                .containsExactly("a", "b");
    }

    @Test
    void whatTheServersOwnModeWouldReadOtherwiseIsRefused() {
        String mode = database.value("SELECT @@GLOBAL.sql_mode");
        database.run("SET GLOBAL sql_mode = 'ANSI'");
        try {
            assertThat(problem("SELECT id, \"name\" FROM products")).contains("column 12", "ambiguous");
            assertThat(problem("SELECT id, name || '!' AS name FROM products")).contains("column 17", "CONCAT");
        } finally {
            database.run("SET GLOBAL sql_mode = '" + mode + "'");
        }
    }

    @Test
    void longListsAreWhole() {
        mirror.sql("INSERT INTO meta VALUES (8, 1, 'a', REPEAT('x', 700000)), (9, 1, 'a', REPEAT('y', 700000))");

        start(
                "SELECT product_id, GROUP_CONCAT(v SEPARATOR '') AS text, JSON_ARRAYAGG(v) AS list FROM meta WHERE k = 'a' GROUP BY product_id");

        JsonNode document = mirror.documents(DOC).byId().get("1");
        assertThat(document.path("text").asText()).hasSize(1_400_000);
        assertThat(document.path("list").get(1).asText()).hasSize(700_000);
    }

    @Test
    void aGroupHasOneDocumentHoweverItsRowsSpellItsKey() {
        start("SELECT k, COUNT(*) AS n FROM meta GROUP BY k");

        after("INSERT INTO meta VALUES (0, 1, 'PRICE', '1'), (7, 1, NULL, '')");

        assertThat(mirror.documents(DOC).byId().keySet())
                .map(String::toLowerCase)
                .containsExactlyInAnyOrder("", "colour", "maker", "price");
    }

    @Test
    void aKeyKeepsALabelThatTheCatalogGarbles() {
        mirror.sql("""
                CREATE TABLE moods (face ENUM('😀', '🙂') COLLATE utf8mb4_bin PRIMARY KEY, n INT);
                INSERT INTO moods VALUES (1, 0), (2, 0)""");
        mirror.settings.put("documents.doc.key", "face");
        start("SELECT face, n FROM moods");
        after("DELETE FROM moods WHERE face = 1; UPDATE moods SET n = 1");
        mirror.pollUntil(() -> mirror.documents(DOC).byId().keySet().equals(Set.of("🙂")));
        assertThat(document("🙂")).isEqualTo("{'face':'🙂','n':1}");
    }

    @Test
    void twoRowsWithOneKeyAreRefusedOrPauseOnlyTheirDocument() {
        String statement = "SELECT p.id, m.v FROM products p JOIN meta m ON m.product_id = p.id";
        assertThat(problem(statement)).contains("Two rows", "{\"id\":1}");
        start(statement + " AND m.k = 'price'");

        mirror.sql("INSERT INTO meta VALUES (9, 2, 'price', '5')");
        mirror.pollUntil(() -> mirror.troubles().containsKey(DOC));
        mirror.awaitFence();
        assertThat(mirror.troubles().get(DOC)).contains("Two rows", "{\"id\":2}");

        after("DELETE FROM meta WHERE id = 3");
        assertThat(document("2")).isEqualTo("{'id':2,'v':'5'}");
        assertThat(mirror.troubles()).isEmpty();
    }

    @Test
    void whatOnlyTheServerKnowsIsRefusedWithItsPlace() {
        mirror.sql("CREATE FUNCTION twice (n INT) RETURNS INT DETERMINISTIC RETURN 2 * n");

        assertThat(problem("SELECT id,\n  twice(id) AS n FROM products"))
                .contains("line 2, column 3", "stored function");
        mirror.sql("GRANT EXECUTE ON " + mirror.name() + ".* TO sync");
        assertThat(problem("SELECT id, twice(id) AS n FROM products")).contains("line 1, column 12", "stored function");
        assertThat(problem("SELECT id, p.nmae FROM products p")).contains("column 14", "Unknown column 'p.nmae'");
        assertThat(problem("SELECT p.id, b.ID FROM products p JOIN brands b")).contains("column 14", "ID is repeated");
        assertThat(problem("SELECT * FROM products p JOIN brands b")).contains("column 8", "id is repeated");
        assertThat(problem("SELECT name FROM products")).contains("lacks a key", "products, id");
        assertThat(problem("SELECT id, COUNT(*) AS n FROM products")).contains("column 12", "Add GROUP BY");
        assertThat(problem("SELECT id FROM prodcuts")).contains("no table", "prodcuts");
        assertThat(problem("-- All of them.\r\nselect ID, Products.NAME # no more\r\nfrom Products;\r\n"))
                .isEmpty();
    }

    @Test
    void aHiddenColumnStaysOutOfDocuments() {
        mirror.settings.put("column.exclude.list", mirror.name() + ".products.name");

        assertThat(problem("SELECT id, n FROM (SELECT id, UPPER(name) AS n FROM products) p"))
                .contains("column 37", "products.name");
        start("SELECT * FROM products WHERE name <> 'pan'");
        assertThat(document("1")).isEqualTo("{'id':1,'brand_id':1,'visits':0}");

        mirror.sql("ALTER TABLE products RENAME COLUMN name TO title, ADD name CHAR(1) DEFAULT 'x'");
        mirror.pollUntil(() -> mirror.troubles().containsKey(DOC));
        assertThat(document("1")).doesNotContain("kettle");
    }

    @Test
    void aHiddenColumnOfAViewStaysOutOfDocuments() {
        mirror.sql("CREATE VIEW labels AS SELECT id, UPPER(name) AS label FROM products");
        mirror.settings.put("column.exclude.list", mirror.name() + ".labels.label");

        assertThat(problem("SELECT id, LEFT(label, 3) AS short FROM labels")).contains("hides", "labels.label");
        start("SELECT * FROM labels");

        assertThat(document("1")).isEqualTo("{'id':1}");
    }

    @Test
    void aShardWhoseRootIsAViewComesAndGoes() {
        String view = "CREATE VIEW of_%1$d AS SELECT id, name FROM products WHERE brand_id = %1$d";
        mirror.sql(view.formatted(1));
        start("SELECT * FROM of_${brand}");

        mirror.sql(view.formatted(2) + "; DROP VIEW of_1");

        mirror.expect(DOC, () -> Documents.selected(database, "SELECT '2:3', JSON_OBJECT('id', 3, 'name', 'lid')"));
        assertThat(after("UPDATE products SET name = 'x'")).containsExactly("2:3");
    }

    @Test
    void aViewIsFollowedThroughItsChanges() {
        mirror.sql(
                "CREATE VIEW inner_view (id, label) AS SELECT id, name FROM products; CREATE VIEW shown AS SELECT * FROM inner_view");
        mirror.settings.putAll(Map.of(
                "documents", DOC, "documents.doc.table", mirror.name() + ".shown", "documents.doc.where", "id < 3"));
        assertThat(mirror.problems().get("documents.doc.table")).contains("GRANT SELECT, SHOW VIEW ON");
        mirror.allowViews();
        mirror.start();
        mirror.catchUp();
        assertThat(after("UPDATE products SET name = 'pot' WHERE id > 1")).containsExactly("2");

        mirror.sql("DROP VIEW inner_view");
        mirror.pollUntil(() -> mirror.troubles().containsKey(DOC));
        assertThat(mirror.documents(DOC).byId()).hasSize(2);

        mirror.sql(
                "CREATE VIEW inner_view AS SELECT p.id, b.name AS label FROM products p JOIN brands b ON b.id = p.brand_id");
        mirror.pollUntil(() -> document("2").contains("north"));
        mirror.catchUp();
        assertThat(after("UPDATE brands SET name = 'east' WHERE id = 1")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aRestartRebuildsNothingButANewStatementDoes() {
        start("SELECT id, name FROM products");
        mirror.storeOffset();

        mirror.select(DOC, "SELECT id, name /* as before */\nFROM products;");
        mirror.start();
        assertThat(mirror.catchUp()).isEmpty();
        assertThat(after("ALTER TABLE products ADD note INT")).isEmpty();

        mirror.storeOffset();
        start("SELECT id, name FROM products WHERE id = 2");
        assertThat(mirror.documents(DOC).byId()).containsOnlyKeys("2");
    }

    @Test
    void aStatementThatCannotRunKeepsItsDocumentsUntilItCan() {
        start("SELECT p.id, b.name FROM brands b JOIN products p ON b.id = p.brand_id");

        mirror.sql("RENAME TABLE brands TO away");
        mirror.pollUntil(() -> mirror.troubles().containsKey(DOC));
        assertThat(mirror.documents(DOC).byId()).hasSize(3);

        after("UPDATE away SET name = 'new'; RENAME TABLE away TO brands");
        mirror.pollUntil(() -> document("3").contains("new"));

        after("DROP TABLE products");
        assertThat(mirror.documents(DOC).byId()).isEmpty();
    }

    @Test
    void tablesAreEmbeddedInAStatementsRows() {
        mirror.settings.putAll(Map.of(
                "documents.doc.embed.brand.table", mirror.name() + ".brands",
                "documents.doc.embed.brand.on", "maker = id",
                "documents.doc.embed.brand.values", "name"));
        start("SELECT id, brand_id AS maker FROM products");

        assertThat(after("UPDATE brands SET name = 'west' WHERE id = 2")).containsExactly("3");
        assertThat(document("3")).isEqualTo("{'id':3,'maker':2,'brand':'west'}");
    }

    @Test
    void shardsComeAndGoEachByItself() {
        String tenant =
                "CREATE DATABASE `%1$s_%2$s`; CREATE TABLE `%1$s_%2$s`.orders (id INT PRIMARY KEY, brand_id INT, KEY (brand_id));"
                        + " INSERT INTO `%1$s_%2$s`.orders VALUES (1, 1);";
        mirror.sql(tenant.formatted(mirror.name(), "a") + tenant.formatted(mirror.name(), "o'b c"));
        start("SELECT o.id, '${t}' AS tenant, b.name FROM " + mirror.name()
                + "_${t}.orders o JOIN brands b ON b.id = o.brand_id");
        assertThat(mirror.documents(DOC).byId().get("o'b c:1").path("tenant").asText())
                .isEqualTo("o'b c");

        assertThat(after(tenant.formatted(mirror.name(), "d"))).containsOnly("d:1");
        assertThat(after("UPDATE brands SET name = 'east'")).containsExactlyInAnyOrder("a:1", "d:1", "o'b c:1");
        assertThat(after("DELETE FROM " + mirror.name() + "_d.orders")).containsExactly("d:1");

        mirror.storeOffset();
        mirror.close();
        mirror.sql("DROP DATABASE " + mirror.name() + "_a");
        mirror.start();
        assertThat(mirror.catchUp()).isEmpty();
        assertThat(mirror.documents(DOC).byId()).containsOnlyKeys("o'b c:1");
    }

    @Test
    void shardedTablesEmbedTheirOwnShardsRows() {
        mirror.sql("""
                CREATE TABLE order_1 (id INT PRIMARY KEY); CREATE TABLE order_2 LIKE order_1; CREATE TABLE order_old LIKE order_1;
                CREATE TABLE order_items_1 (id INT PRIMARY KEY, order_id INT, KEY (order_id)); CREATE TABLE order_items_2 LIKE order_items_1;
                INSERT INTO order_1 VALUES (1); INSERT INTO order_2 VALUES (1); INSERT INTO order_old VALUES (1)""");
        mirror.settings.putAll(Map.of(
                "documents",
                DOC,
                "documents.doc.table",
                mirror.name() + ".order_${n}",
                "documents.doc.shards",
                ".*\\d",
                "documents.doc.embed.items.table",
                mirror.name() + ".order_items_${n}",
                "documents.doc.embed.items.on",
                "id = order_id",
                "documents.doc.embed.items.values",
                "id"));
        mirror.start();
        mirror.catchUp();

        assertThat(after("INSERT INTO order_items_2 VALUES (7, 1)")).containsExactly("2:1");
        assertThat(mirror.documents(DOC).byId()).containsOnlyKeys("1:1", "2:1");
        assertThat(document("2:1")).isEqualTo("{'id':1,'items':[7]}");
    }

    @Test
    void eachTablesCostAndAnyMissingIndexAreNamed() {
        mirror.sql("ALTER TABLE products DROP KEY brand_id");
        mirror.select(
                DOC,
                "SELECT p.id, b.name, r.rate FROM products p JOIN brands b ON b.id = p.brand_id JOIN rates r ON r.rate > p.id + 1");

        TableRows rows = described();

        assertThat(rows.costs())
                .satisfiesExactly(
                        products -> assertThat(products).contains("products", "id, brand_id,", "own document"),
                        brands -> assertThat(brands).contains("brands", "joined to it by id"),
                        rates -> assertThat(rates).contains("rates", "change to rate,", "a pass"));
        assertThat(rows.missingIndexes()).singleElement().asString().contains("CREATE INDEX `by_brand_id` ON");
    }

    private TableRows described() {
        try (SourceReader reader = SourceReader.ofBinlog(mirror.settings)) {
            return reader.tables().stream()
                    .filter(TableRows::isJoined)
                    .findFirst()
                    .orElseThrow();
        }
    }

    private void start(String statement) {
        mirror.select(DOC, statement);
        mirror.start();
        mirror.catchUp();
    }

    private String problem(String statement) {
        mirror.select(DOC, statement);
        return mirror.problems().getOrDefault("documents.doc.sql", "");
    }

    /** Returns the ids of the documents that a change has sent. */
    private List<String> after(String change) {
        mirror.sql(change);
        return mirror.catchUp().stream()
                .map(sent -> sent.substring(DOC.length() + 1))
                .toList();
    }

    private String document(String id) {
        return String.valueOf(mirror.documents(DOC).byId().get(id)).replace('"', '\'');
    }
}
