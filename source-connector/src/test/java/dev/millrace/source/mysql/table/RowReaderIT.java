package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.Jdbc;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowReaderIT extends OnEachServer {
    private static final String NUMBERS = "CREATE TABLE n (i INT PRIMARY KEY); INSERT INTO n VALUES "
            + IntStream.range(0, 3000).mapToObj(i -> "(" + i + ")").collect(joining(",")) + ";";

    @Test
    void aPageFromTheMiddleTouchesOnlyItsOwnRows() throws Exception {
        rig.run(NUMBERS);
        Map<String, String> firstColumns = Map.of(
                "BIGINT UNSIGNED", "18446744073709551615 - i DIV 1000",
                "ENUM('z', 'y', 'x')", "1 + i DIV 1000",
                "VARCHAR(9) CHARSET latin1 COLLATE latin1_german2_ci", "ELT(1 + i DIV 1000, 'ä', 'B', 'c')",
                "CHAR(9) CHARSET utf16", "i DIV 1000",
                "BINARY(2)", "CHAR(127 + i DIV 1000)",
                "DATETIME(3)", "'2024-01-01' + INTERVAL i DIV 1000 DAY",
                "DECIMAL(40,2)", "i DIV 1000",
                "FLOAT", "i DIV 1000 / 10",
                "BIT(9)", "i DIV 1000");
        for (Map.Entry<String, String> first : firstColumns.entrySet()) {
            for (String key : List.of("PRIMARY KEY (a, b)", "UNIQUE (a, b DESC)")) {
                rig.run(
                        "DROP TABLE IF EXISTS t; CREATE TABLE t (a %s NOT NULL, b INT NOT NULL, c INT, %s); INSERT INTO t SELECT %s, i, i FROM n; ANALYZE TABLE t"
                                .formatted(first.getKey(), key, first.getValue()));
                CapturedTable table = rig.table("t");
                RowReader reader = rig.reader();
                Chunk half = reader.next(table, null, null, 1500, Rig.PLENTY);
                long before = rig.status("Handler_read%");
                Chunk page = reader.next(table, half.cursor(), null, 20, Rig.PLENTY);
                reader.byKeys(table, page.rows().stream().map(RowImage::key).toList(), Rig.PLENTY);
                assertThat(rig.status("Handler_read%") - before)
                        .as("%s, %s", first.getKey(), key)
                        .isLessThan(200);
                assertThat(Rig.whole(page.rows()))
                        .isEqualTo(Rig.whole(rig.read(table, 3000).subList(1500, 1520)));
            }
        }
    }

    @Test
    void keysWithoutAnIndexToWalkLoseNoRow() throws Exception {
        rig.run(NUMBERS + """
                CREATE TABLE prefixed (c TEXT CHARSET latin1, PRIMARY KEY (c(2000)));
                INSERT INTO prefixed SELECT CONCAT(REPEAT('x', 1500), i * 7919 % 3000) FROM n WHERE i < 50;
                CREATE TABLE loose (a INT, b VARCHAR(9)); INSERT INTO loose SELECT NULLIF(i DIV 5, 0), NULLIF(i % 5, 2) FROM n WHERE i < 50""");
        String[] settings = {ColumnSettings.KEY_COLUMNS, "d.loose:a,b"};
        for (String name : List.of("prefixed", "loose")) {
            CapturedTable table = rig.table(name, settings);
            List<RowImage> rows = rig.read(table, 3, settings);
            List<RowKey> keys = rows.stream().map(RowImage::key).toList();
            assertThat(keys).hasSize(50).doesNotHaveDuplicates();
            Rig.assertSame(rig.reader(settings).byKeys(table, keys, Rig.PLENTY).rows(), rows);
        }
    }

    @Test
    void timestampsJustAfterTheZeroDateAreNotPassedOver() throws Exception {
        rig.run("/*M! SET GLOBAL mysql56_temporal_format = OFF */; SET sql_mode = '', time_zone = '+00:00';" + """
                CREATE TABLE times (a TIMESTAMP(3) NULL);
                INSERT INTO times VALUES (0), ('1970-01-01 00:00:00.001'), ('1970-01-01 00:00:00.5'), ('1970-01-01 00:00:01')
                """);
        for (String key : List.of("a, b", "a DESC, b", "b, a")) {
            rig.run("""
                    SET sql_mode = ''; DROP TABLE IF EXISTS t;
                    CREATE TABLE t (a TIMESTAMP(3) NOT NULL DEFAULT 0, b INT, PRIMARY KEY (%s));
                    INSERT IGNORE INTO t SELECT a, b FROM times, (SELECT 1 b UNION SELECT 2) two
                    """.formatted(key));
            CapturedTable table = rig.table("t");
            assertThat(Rig.whole(rig.read(table, 1))).as(key).isEqualTo(Rig.whole(rig.read(table, 100)));
        }
        rig.run("/*M! SET GLOBAL mysql56_temporal_format = ON */");
    }

    @Test
    void aPageStaysNearItsLimitInBytesAndLittleIsSentInVain() throws Exception {
        rig.run(NUMBERS
                + "CREATE TABLE t (id INT PRIMARY KEY, c MEDIUMTEXT); INSERT INTO t SELECT i, REPEAT('x', IF(i < 40, 1, 100000)) FROM n WHERE i < 140;"
                + "CREATE TABLE loose AS SELECT * FROM t");
        String[] settings = {ColumnSettings.KEY_COLUMNS, "d.loose:id"};
        for (String name : List.of("t", "loose")) {
            CapturedTable table = rig.table(name, settings);
            RowReader reader = rig.reader(settings);
            List<RowKey> keys = new ArrayList<>();
            long before = rig.status("Bytes_sent");
            for (Chunk chunk = new Chunk(List.of(), null, false); !chunk.last(); ) {
                chunk = reader.next(table, chunk.cursor(), null, 10_000, 450_000);
                assertThat(bytes(chunk.rows())).isLessThan(560_000);
                chunk.rows().forEach(row -> keys.add(row.key()));
            }
            assertThat(keys).hasSize(140).doesNotHaveDuplicates();
            assertThat(rig.status("Bytes_sent") - before).isLessThan(25_000_000);

            for (List<RowKey> left = keys; !left.isEmpty(); ) {
                KeyLookupResult found = reader.byKeys(table, left, 450_000);
                assertThat(bytes(found.rows())).isLessThan(560_000);
                assertThat(found.rows()).map(RowImage::key).isNotEmpty().isEqualTo(left.subList(0, found.keysDone()));
                left = left.subList(found.keysDone(), left.size());
            }
        }
    }

    @Test
    void aLaterPageTakesOneQuery() throws Exception {
        rig.run(
                NUMBERS
                        + "CREATE TABLE t (id INT PRIMARY KEY, c TEXT); INSERT INTO t SELECT i, REPEAT('x', 1000) FROM n WHERE i < 140");
        CapturedTable table = rig.table("t");
        RowReader reader = rig.reader();
        Chunk first = reader.next(table, null, null, 10_000, 50_000);

        long before = rig.status("Com_select");
        Chunk second = reader.next(table, first.cursor(), null, 10_000, 50_000);

        assertThat(rig.status("Com_select") - before).isOne();
        assertThat(second.rows()).hasSameSizeAs(first.rows()).hasSizeGreaterThan(40);
    }

    @Test
    void keysAreTextAndMatchAsTheirCollationDoes() throws Exception {
        rig.run(
                "CREATE TABLE t (c VARCHAR(30) COLLATE utf8mb4_general_ci PRIMARY KEY); INSERT INTO t VALUES ('ABC'), ('other')");
        CapturedTable table = rig.table("t");
        List<RowKey> keys = Stream.of("abc", "' OR ''='", "\\", "?")
                .map(text -> table.parseKey(RandomColumn.string(text)))
                .toList();
        KeyLookupResult found = rig.reader().byKeys(table, keys, Rig.PLENTY);
        assertThat(found.keysDone()).isEqualTo(4);
        assertThat(Rig.rows(found.rows())).containsExactly("{\"c\":\"ABC\"}");
    }

    @Test
    void aKeyIsTakenInAnyFormButOnlyIfARowCouldHaveIt() throws Exception {
        rig.run("CREATE TABLE t (n INT, p DECIMAL(5,2), at DATETIME(3), PRIMARY KEY (n, p, at))");
        CapturedTable table = rig.table("t");
        for (String given : List.of(
                "[\"007\", 1.5, \"2024-05-06 07:08:09\"]",
                "{\"at\": \"2024-05-06T07:08:09.0\", \"p\": \"1.500\", \"n\": 7}")) {
            assertThat(table.parseKey(RandomColumn.json(given)))
                    .hasToString("{\"n\":7,\"p\":1.50,\"at\":\"2024-05-06T07:08:09.000\"}");
        }
        for (String given : List.of(
                "7",
                "{}",
                "[2147483648, 1, \"2024-05-06\"]",
                "[\"1 OR 1\", 1, \"2024-05-06\"]",
                "[1, 1e999999999, \"2024-05-06\"]",
                "[1, 1, \"2024-05-06'\"]",
                "[[1], 1, \"2024-05-06\"]")) {
            assertThatThrownBy(() -> table.parseKey(RandomColumn.json(given)))
                    .hasMessage(
                            "A key of d.t needs one value, as it stands in a record, for each of: n (int), p (decimal), at (datetime).");
        }
    }

    @Test
    void childrenAreFoundByTheirParentsKeys() throws Exception {
        rig.run(
                NUMBERS
                        + "CREATE TABLE child (id INT PRIMARY KEY, parent INT, INDEX (parent)); INSERT INTO child SELECT i, i DIV 2 FROM n");
        String[] settings = {ColumnSettings.EXCLUDE, "d.child.parent"};
        List<RowKey> parents = rig.read(rig.table("n"), 3000).stream()
                .map(RowImage::key)
                .limit(1200)
                .toList();
        CapturedTable child = rig.table("child", settings);
        CapturedTable byParent = child.keyedBy(List.of("PARENT"));
        assertThat(rig.reader(settings).keysWhere(child, byParent, parents, 5000))
                .hasSize(2400)
                .doesNotHaveDuplicates();
        assertThat(rig.reader(settings).keysWhere(child, byParent, parents, 1001))
                .hasSize(1001);
        assertThat(rig.changes(byParent, "UPDATE child SET parent = NULL WHERE id = 4"))
                .map(Rig.Pair::toString)
                .containsExactly("{\"parent\":2} null > {\"parent\":null} null");
    }

    @Test
    void aLayoutThatChangedUnderTheReaderIsNoticed() throws Exception {
        for (String change : List.of(
                "ALTER TABLE t ADD z INT",
                "ALTER TABLE t DROP e",
                "ALTER TABLE t MODIFY n TEXT; UPDATE t SET n = 'x'",
                "ALTER TABLE t MODIFY e ENUM('b', 'a')",
                "ALTER TABLE t DROP PRIMARY KEY, MODIFY id INT",
                "DROP TABLE t")) {
            rig.run(
                    "DROP TABLE IF EXISTS t; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n DATE, e ENUM('a', 'b'))");
            CapturedTable table = rig.table("t");
            RowReader reader = rig.reader();
            assertThat(reader.next(table, null, null, 10, 100)).isEqualTo(new Chunk(List.of(), null, true));
            rig.run("INSERT INTO t (e) VALUES ('a'); ALTER TABLE t ADD INDEX (e)");
            List<RowKey> keys = List.of(
                    reader.next(table, null, null, 10, 100).rows().get(0).key());
            rig.run(change);
            assertThatThrownBy(() -> reader.next(table, null, null, 10, 100))
                    .as(change)
                    .isInstanceOf(SchemaChangedException.class);
            assertThatThrownBy(() -> reader.byKeys(table, keys, 100))
                    .as(change)
                    .isInstanceOf(SchemaChangedException.class);
            Jdbc.run(rig.connection, "COMMIT");
        }
    }

    @Test
    void aTableLikeOneReadBeforeSparesTheCatalogUnlessItHasOnlyBecomeSo() throws Exception {
        rig.run("""
                CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a', 'b'));
                CREATE TABLE twin LIKE t;
                CREATE TABLE other (id INT PRIMARY KEY, e ENUM('b', 'a'))""");
        CapturedTable twin = rig.table("twin");
        CapturedTable converted = rig.table("other");
        RowReader reader = rig.reader();
        reader.next(rig.table("t"), null, null, 10, 100);

        long selects = rig.status("Com_select");
        reader.next(twin, null, null, 10, 100);
        assertThat(rig.status("Com_select") - selects).isEqualTo(1);

        rig.run("ALTER TABLE other MODIFY e ENUM('a', 'b')");
        assertThatThrownBy(() -> reader.next(converted, null, null, 10, 100))
                .isInstanceOf(SchemaChangedException.class);
    }

    @Test
    void aChangeSinceTheTransactionBeganIsNoticed() throws Exception {
        for (String change : List.of(
                "ALTER TABLE t ADD z INT",
                "ALTER TABLE t DROP n",
                "ALTER TABLE t CHANGE n m INT",
                "RENAME TABLE t TO away",
                "DROP TABLE t")) {
            rig.run("DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 1)");
            CapturedTable table = rig.table("t");
            Jdbc.run(rig.connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
            rig.run(change);
            assertThatThrownBy(() -> rig.reader().next(table, null, null, 10, 100))
                    .as(change)
                    .isInstanceOf(SchemaChangedException.class);
            Jdbc.run(rig.connection, "COMMIT");
        }
    }

    @Test
    void aTableThatIsRestoredDuringAReadIsReadAgain() throws Exception {
        String create = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (7)";
        rig.run(create);
        CapturedTable table = rig.table("t");
        rig.run("DROP TABLE t");

        String id = rig.reader().checked(List.of(table), () -> {
            try {
                return Jdbc.text(rig.connection, "SELECT id FROM " + table.id().quoted());
            } catch (SQLException missing) {
                rig.run(create);
                throw missing;
            }
        });

        assertThat(id).isEqualTo("7");
    }

    private static int bytes(List<RowImage> rows) {
        return rows.stream().mapToInt(row -> row.json().length).sum();
    }
}
