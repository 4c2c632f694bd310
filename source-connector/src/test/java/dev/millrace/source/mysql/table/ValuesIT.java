package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Values that random ones would not meet. */
class ValuesIT extends OnEachServer {
    private static final String BYTES = "CREATE TABLE bytes (b BINARY(1) PRIMARY KEY); INSERT INTO bytes VALUES "
            + IntStream.range(0, 256).mapToObj("(x'%02x')"::formatted).collect(joining(","));

    @Test
    void everyCharacterOfEveryCharsetIsTheServersAndStaysDistinctInAKey() throws Exception {
        rig.run(BYTES);
        for (List<String> row : rig.run("SELECT CHARACTER_SET_NAME, MAXLEN FROM information_schema.CHARACTER_SETS"
                + " WHERE CHARACTER_SET_NAME NOT RLIKE '^(utf|ucs|binary)'")) {
            String charset = row.get(0);
            rig.run("DROP TABLE IF EXISTS t; CREATE TABLE t (id VARBINARY(4) PRIMARY KEY, c TEXT CHARSET " + charset
                    + ")");
            String script = "SET group_concat_max_len = 60000; " + characters(charset, "''", "bytes z");
            if (!row.get(1).equals("1")) {
                script += characters(charset, "a.b", "bytes a, bytes z");
            }
            if (row.get(1).equals("3")) {
                script += characters(charset, "CONCAT(x'8f', a.b)", "bytes a, bytes z");
            }
            if (row.get(1).equals("4")) {
                script += characters(
                        charset,
                        "CONCAT(x, a.b)",
                        "(SELECT x'8130' x UNION SELECT x'8139' UNION SELECT"
                                + " x'8235' UNION SELECT x'8431' UNION SELECT x'9030' UNION SELECT x'E332') x, bytes a, bytes z");
            }
            List<RowImage> rows = rig.bothWays("t", script);
            assertThat(rows.stream().map(image -> field(image, "c").asText()))
                    .as(charset)
                    .isNotEmpty()
                    .isEqualTo(rig.run("SELECT HEX(CONVERT(c USING utf8mb4)) FROM t ORDER BY id").stream()
                            .map(hex -> RandomColumn.unhex(hex.get(0)))
                            .toList());

            String[] keyedByText = {ColumnSettings.KEY_COLUMNS, "d.t:c"};
            CapturedTable byText = rig.table("t", keyedByText);
            List<RowKey> keys = rig.read(byText, 1000, keyedByText).stream()
                    .map(RowImage::key)
                    .toList();
            assertThat(rig.reader().keysWhere(rig.table("t"), byText, keys, 10_000).stream()
                            .distinct())
                    .as(charset)
                    .containsExactlyInAnyOrderElementsOf(
                            rows.stream().map(RowImage::key).toList());
        }
    }

    /** One row for each beginning, with every character that one more byte makes of it. */
    private static String characters(String charset, String beginning, String from) {
        return """
                INSERT INTO t SELECT id, CONVERT(UNHEX(GROUP_CONCAT(HEX(code) SEPARATOR '')) USING %1$s)
                FROM (SELECT %2$s id, CONCAT(%2$s, z.b) code FROM %3$s) codes
                WHERE CHAR_LENGTH(CONVERT(code USING %1$s)) = 1 AND HEX(CONVERT(code USING %1$s)) = HEX(code) GROUP BY id;
                """.formatted(charset, beginning, from);
    }

    @Test
    void keysThatReadAlikeInADocumentDiffer() throws Exception {
        rig.run(
                "CREATE TABLE t (d DATE, c VARCHAR(2) CHARSET cp932 COLLATE cp932_bin, e ENUM('', 'a'), PRIMARY KEY (d, c, e))");
        List<RowImage> rows = rig.bothWays("t", """
                INSERT INTO t VALUES ('0000-00-00', x'81E6', 0), ('2024-02-31', x'81E6', 0), ('2024-02-31', x'879A', 0),
                    ('2024-02-31', x'879A', 1)""");
        assertThat(Rig.rows(rows)).hasSize(4).containsOnly("{\"d\":null,\"c\":\"∵\",\"e\":\"\"}");
        assertThat(rows.get(0).key()).hasToString("{\"d\":\"0000-00-00\",\"c\":\"∵\",\"e\":\"\"}");
        assertThat(rows.stream().map(RowImage::key)).doesNotHaveDuplicates();
        for (RowImage row : rows) {
            Rig.assertSame(
                    rig.reader().byKeys(rig.table("t"), List.of(row.key()), 1).rows(), List.of(row));
        }
    }

    @Test
    void aLoneSurrogateBecomesTheReplacementCharacter() throws Exception {
        rig.run("CREATE TABLE t (c VARCHAR(3) CHARSET ucs2 COLLATE ucs2_bin PRIMARY KEY)");
        assertThat(Rig.rows(rig.bothWays("t", "INSERT INTO t VALUES (x'0061D800'), (x'0061D801')")))
                .containsExactly("{\"c\":\"a\uFFFD\"}", "{\"c\":\"a\uFFFD\"}");
    }

    @Test
    void labelsThatTheCatalogGarblesAreRightOrReadAgain() throws Exception {
        rig.run("CREATE TABLE t (id INT PRIMARY KEY, e ENUM('😀', 'why?', 'plain'), s SET('a', '🙂')) CHARSET utf8mb4");
        CapturedTable table = rig.table("t");
        List<Rig.Pair> logged = rig.changes(table, "INSERT INTO t VALUES (1, 1, 1), (2, 2, 3), (3, 3, 1)");
        List<String> expected = List.of(
                "{\"id\":1,\"e\":\"😀\",\"s\":[\"a\"]}",
                "{\"id\":2,\"e\":\"why?\",\"s\":[\"a\",\"🙂\"]}",
                "{\"id\":3,\"e\":\"plain\",\"s\":[\"a\"]}");
        assertThat(Rig.rows(rig.read(table, 10))).isEqualTo(expected);
        assertThat(Rig.rows(logged.stream().map(Rig.Pair::after).toList()))
                .isEqualTo(rig.server.version() >= 90_000 ? expected : Arrays.asList(null, null, expected.get(2)));
    }

    @Test
    void aKeyHasItsTrueLabelOrTheTableIsRefusedWithARemedy() throws Exception {
        rig.run("CREATE TABLE t (e ENUM('😀', '🙂', 'why?') PRIMARY KEY) CHARSET utf8mb4 COLLATE utf8mb4_bin");
        if (rig.server.version() < 90_000) {
            assertThat(rig.table("t").problem()).contains("d.t.e", "emoji", "VARCHAR");
            rig.run("ALTER TABLE t MODIFY e VARCHAR(9)");
        }
        assertThat(rig.bothWays("t", "INSERT INTO t VALUES ('😀'), ('🙂'), ('why?')"))
                .map(row -> String.valueOf(row.key()))
                .containsExactlyInAnyOrder("{\"e\":\"😀\"}", "{\"e\":\"🙂\"}", "{\"e\":\"why?\"}");
    }

    @Test
    void jsonGoesAsDeepAndAsLargeAsTheServerAllows() throws Exception {
        int depth = rig.server.mariaDb() ? 31 : 100;
        rig.run("CREATE TABLE t (id INT PRIMARY KEY, j JSON)");
        String deep = "[".repeat(depth) + "]".repeat(depth);
        List<RowImage> rows = rig.bothWays("t", """
                INSERT INTO t VALUES (1, '%s');
                INSERT INTO t VALUES (2, JSON_OBJECT(REPEAT('k', 65535), REPEAT('é', 11000000)));
                INSERT INTO t VALUES (3, CONCAT('[', REPEAT('4294967295,-1,true,{"a":1.5},', 4000), '0]'))""".formatted(deep));
        assertThat(field(rows.get(0), "j")).hasToString(deep);
        assertThat(field(rows.get(1), "j").get("k".repeat(65535)).asText().length())
                .isEqualTo(11_000_000);
        assertThat(field(rows.get(2), "j").size()).isEqualTo(16_001);
        assertThat(field(rows.get(2), "j").get(0).asLong()).isEqualTo(4294967295L);
    }

    @Test
    void jsonNumbersHaveTheSameTextBothWays() throws Exception {
        RandomValues any = new RandomValues(new Random(1));
        rig.run("CREATE TABLE t (id INT PRIMARY KEY, j JSON)");
        List<RowImage> rows = rig.bothWays(
                "t",
                "INSERT INTO t VALUES (1, JSON_ARRAY(19.90, " + any.some(5000, 5000, () -> any.floating(false)) + "))");
        assertThat(Rig.text(rows.get(0).json())).startsWith("{\"id\":1,\"j\":[19.90,");
    }

    @Test
    void jsonThatElasticsearchWouldRefuseIsMended() throws Exception {
        rig.run("CREATE TABLE t (id INT PRIMARY KEY, j JSON NOT NULL, g POINT NOT NULL) ENGINE = MyISAM");
        String odd = rig.server.mariaDb()
                ? "SET check_constraint_checks = 0; INSERT INTO t VALUES (2, '{oops', POINT(1, 2))"
                : "INSERT INTO t VALUES (2, '\"{oops\"', POINT(1, 2))";
        assertThat(Rig.rows(rig.bothWays(
                        "t", "INSERT INTO t VALUES (1, '{\"a\": 1,\\n \"a\": 2.5}', POINT(1, 2)); " + odd)))
                .extracting(row -> row.substring(0, row.indexOf(",\"g\"")))
                .containsExactly(
                        "{\"id\":1,\"j\":{\"a\":" + (rig.server.version() < 80_000 ? "1" : "2.5") + "}",
                        "{\"id\":2,\"j\":\"{oops\"");
    }

    @Test
    void aColumnAddedWithoutADefaultHoldsNull() throws Exception {
        rig.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); SET sql_mode = '';"
                + (rig.server.mariaDb() ? "ALTER TABLE t ADD j POINT NOT NULL" : "ALTER TABLE t ADD j JSON NOT NULL"));
        CapturedTable table = rig.table("t");
        List<RowImage> rows = rig.read(table, 10);
        assertThat(Rig.rows(rows)).containsExactly("{\"id\":1,\"j\":null}");
        Conversions.assertAllAgree(table, rows);
        Rig.assertSame(List.of(rig.changes(table, "DELETE FROM t").get(0).before()), rows);
    }

    @Test
    void aZoneAddsItsOffsetAndKeepsTheWallClock() throws Exception {
        rig.run("CREATE TABLE t (at DATETIME(1) PRIMARY KEY)");
        String[] zone = {ColumnSettings.DATETIME_ZONE, " america/new_york "};
        List<RowImage> rows = rig.bothWays("t", """
                INSERT INTO t VALUES ('1800-01-01'), ('2024-03-10 02:30:00'), ('2024-03-10 03:30:00'),
                    ('2024-11-03 01:30:00.5')""", zone);
        assertThat(rows.stream().map(row -> field(row, "at").asText()))
                .containsExactly(
                        "1800-01-01T00:00:00.0-04:56:02",
                        "2024-03-10T02:30:00.0-05:00",
                        "2024-03-10T03:30:00.0-04:00",
                        "2024-11-03T01:30:00.5-04:00");
        Rig.assertSame(rig.read(rig.table("t", zone), 1, zone), rows);
    }

    @Test
    void tinyIntOneCanBeABoolean() throws Exception {
        rig.run("CREATE TABLE t (id BOOLEAN PRIMARY KEY, n TINYINT)");
        assertThat(Rig.whole(rig.bothWays(
                        "t", "INSERT INTO t VALUES (-2, 1), (0, 0)", ColumnSettings.TINYINT_AS_BOOLEAN, "TRUE")))
                .containsExactly("{\"id\":-2} {\"id\":true,\"n\":1}", "{\"id\":0} {\"id\":false,\"n\":0}");
    }

    private static JsonNode field(RowImage row, String name) {
        return RandomColumn.json(Rig.text(row.json())).get(name);
    }
}
