package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.testbed.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.kafka.connect.data.Field;
import org.junit.jupiter.api.Test;

/** Keys, hidden columns, partial images, and what tells one layout from another. */
class TableSchemaIT extends OnEachServer {
    @Test
    void generatedAndHiddenColumnsDoNotShiftTheOthers() throws Exception {
        String hidden = rig.server.mariaDb()
                ? ", i INT INVISIBLE DEFAULT 7, UNIQUE (b), UNIQUE (a) USING HASH"
                : rig.isMySql(80_000)
                        ? ", i INT INVISIBLE DEFAULT 7, INDEX ((a * 3)), UNIQUE ((a + 9)), INDEX ((CAST(j AS UNSIGNED ARRAY)))"
                        : ", i INT DEFAULT 7";
        rig.run(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, v INT AS (a + 1) VIRTUAL, s INT AS (a + 2) STORED, b TEXT, j JSON"
                        + hidden + ", FULLTEXT (b)); ALTER TABLE t ADD z INT");
        List<RowImage> rows = rig.bothWays("t", "INSERT INTO t (id, a, b, j, z) VALUES (1, 2, 'x', '[1]', 8)");
        assertThat(Rig.rows(rows))
                .containsExactly("{\"id\":1,\"a\":2,\"v\":3,\"s\":4,\"b\":\"x\",\"j\":[1],\"i\":7,\"z\":8}");
        Rig.Pair update = rig.changes(rig.table("t"), "UPDATE t SET z = 9").get(0);
        // MariaDB 11.8 leaves generated columns out of an update, so that the row is read again.
        RowImage partial = new RowImage(rows.get(0).key(), null);
        Rig.Pair expected = kind == Database.Kind.MARIADB
                ? new Rig.Pair(partial, partial)
                : new Rig.Pair(rows.get(0), rig.read(rig.table("t"), 10).get(0));
        assertThat(update).hasToString(expected.toString());
    }

    @Test
    void eachServersOwnKindOfTableIsRead() throws Exception {
        if (rig.server.mariaDb()) {
            systemVersioned("");
            systemVersioned(", s TIMESTAMP(6) AS ROW START, e TIMESTAMP(6) AS ROW END, PERIOD FOR SYSTEM_TIME (s, e)");
            rig.run("CREATE TABLE y (id INT PRIMARY KEY, y YEAR(2))");
            assertThat(Rig.rows(rig.bothWays("y", "INSERT INTO y VALUES (1, 1999), (2, 2024)")))
                    .containsExactly("{\"id\":1,\"y\":1999}", "{\"id\":2,\"y\":2024}");
        } else if (rig.isMySql(80_030)) {
            rig.run("SET sql_generate_invisible_primary_key = ON; CREATE TABLE t (a INT)");
            Jdbc.run(rig.connection, "SET show_gipk_in_create_table_and_information_schema = OFF");
            assertThat(Rig.whole(rig.bothWays("t", "INSERT INTO t VALUES (5)")))
                    .containsExactly("{\"my_row_id\":1} {\"my_row_id\":1,\"a\":5}");
        }
        for (String engine : List.of("MEMORY", "MyISAM")) {
            rig.run("DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, b BIT(11), c CHAR(3)) ENGINE = "
                    + engine);
            assertThat(Rig.rows(rig.bothWays("t", "INSERT INTO t VALUES (1, 1029, 'a ')")))
                    .containsExactly("{\"id\":1,\"b\":1029,\"c\":\"a\"}");
        }
    }

    private void systemVersioned(String period) throws Exception {
        rig.run("DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, b BLOB, UNIQUE (b)" + period
                + ") WITH SYSTEM VERSIONING;" + " SET system_versioning_alter_history = KEEP; ALTER TABLE t ADD n INT");
        CapturedTable table = rig.table("t");
        assertThat(table.keyColumns()).containsExactly("id");
        List<RowImage> inserted = rig.bothWays("t", "INSERT INTO t (id, n) VALUES (1, 1)");
        List<Rig.Pair> updates = rig.changes(table, "UPDATE t SET n = 2");
        List<RowImage> updated = rig.read(table, 10);
        assertThat(updates)
                .map(Rig.Pair::toString)
                .containsExactly(new Rig.Pair(inserted.get(0), updated.get(0)).toString());
        assertThat(rig.changes(table, "DELETE FROM t; DELETE HISTORY FROM t"))
                .map(Rig.Pair::toString)
                .containsExactly(new Rig.Pair(updated.get(0), null).toString());
        assertThat(
                        rig.changes(
                                table,
                                "SET binlog_row_image = MINIMAL; INSERT INTO t (id) VALUES (2); UPDATE t SET n = 3; DELETE FROM t"))
                .map(change -> (change.before() == null ? "" : change.before().key()) + ">"
                        + (change.after() == null ? "" : change.after().key()))
                .containsExactly(">{\"id\":2}", "{\"id\":2}>{\"id\":2}", "{\"id\":2}>");
    }

    @Test
    void partialImagesHaveKeysButNoRows() throws Exception {
        rig.run("CREATE TABLE t (id INT PRIMARY KEY DEFAULT 9, n INT, b BLOB, k JSON, j JSON)");
        CapturedTable table = rig.table("t");
        assertThat(rig.changes(table, """
                SET binlog_row_image = MINIMAL; INSERT INTO t (id) VALUES (1); UPDATE t SET n = 2; UPDATE t SET id = 2;
                SET binlog_row_image = NOBLOB; UPDATE t SET n = 3;
                SET binlog_row_image = MINIMAL; DELETE FROM t"""))
                .map(Rig.Pair::toString)
                .containsExactly(
                        "- > {\"id\":1} null",
                        "{\"id\":1} null > {\"id\":1} null",
                        "{\"id\":1} null > {\"id\":2} null",
                        "{\"id\":2} null > {\"id\":2} null",
                        "{\"id\":2} null > -");
        assertThat(rig.changes(table, "SET binlog_row_image = MINIMAL; INSERT INTO t VALUES ()"))
                .singleElement()
                .extracting(insert -> String.valueOf(insert.after().key()))
                .isIn("null", "{\"id\":9}");
        if (rig.isMySql(80_000)) {
            rig.run("UPDATE t SET j = JSON_OBJECT('a', REPEAT('x', 99), 'b', 1); INSERT INTO t (id) VALUES (10)");
            assertThat(
                            rig.changes(
                                    table,
                                    "SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET n = 4, j = JSON_SET(j, '$.b', 2)"))
                    .map(update -> Rig.whole(update.after()))
                    .containsExactly(
                            "{\"id\":9} null", "{\"id\":10} {\"id\":10,\"n\":4,\"b\":null,\"k\":null,\"j\":null}");
        }
    }

    @Test
    void theKeyIsThePrimaryOneOrAUniqueOneOrTheUsers() throws Exception {
        rig.run("""
                CREATE TABLE u (a INT, b INT NOT NULL, c INT NOT NULL, UNIQUE (a), UNIQUE z (c, b));
                CREATE TABLE none (a INT, j POINT, UNIQUE (a)); CREATE VIEW v AS SELECT 1""");
        CapturedTable unique = rig.table("u");
        assertThat(unique.keyColumns()).containsExactly("c", "b");
        rig.run("ALTER TABLE u ADD UNIQUE (b)");
        assertThat(rig.table("u").fingerprint()).isEqualTo(unique.fingerprint());
        assertThat(rig.table("u", ColumnSettings.KEY_COLUMNS, "x.y:z; D\\.u : B , a ;")
                        .keyColumns())
                .containsExactly("b", "a");
        assertThat(rig.table("none").problem()).contains("d.none has no primary key", ColumnSettings.KEY_COLUMNS);
        assertThat(rig.table("none", ColumnSettings.KEY_COLUMNS, "d.none:b").problem())
                .contains("d.none has no column b");
        assertThat(rig.table("none", ColumnSettings.KEY_COLUMNS, "d.none:j").problem())
                .contains("cannot be in a key");
        assertThat(rig.table("v")).isNull();
        assertThat(rig.catalog().tables(rig.connection))
                .containsExactly(new TableId("d", "none"), new TableId("d", "u"));
    }

    @Test
    void anExcludedColumnIsInNoRowSchemaOrCursor() throws Exception {
        rig.run("CREATE TABLE t (secret INT PRIMARY KEY, id INT, other TEXT)");
        assertThat(rig.table("t", ColumnSettings.EXCLUDE, "d.t.secret").problem())
                .contains("secret is in the key of d.t");
        String[] settings = {
            ColumnSettings.INCLUDE,
            "d.t.(id|secret)",
            ColumnSettings.EXCLUDE,
            " D.T.SECRET\r\n",
            ColumnSettings.KEY_COLUMNS,
            "d.t:id"
        };
        assertThat(Rig.whole(rig.bothWays("t", "INSERT INTO t VALUES (777, 1, 'x')", settings)))
                .containsExactly("{\"id\":1} {\"id\":1}");
        CapturedTable table = rig.table("t", settings);
        assertThat(table.topicSchema().rowType().schema().fields())
                .map(Field::name)
                .containsExactly("id");
        assertThat(rig.reader(settings).next(table, null, null, 1, 1).cursor()).isEqualTo("{\"id\":1}");
    }

    @Test
    void schemasAreLegalForAvroAndMarkersFitThem() throws Exception {
        rig.run(
                "CREATE TABLE `1 表` (`2 go` INT PRIMARY KEY, `a-b` INT); CREATE TABLE twins (`a-b` INT PRIMARY KEY, a_b INT)");
        assertThatThrownBy(() -> Conversions.avroSchema(
                        rig.table("1 表").topicSchema().envelope().schema()))
                .hasMessageContaining("Illegal");
        CapturedTable table = rig.table("1 表", ColumnSettings.FIELD_NAMES, "AVRO");
        assertThat(table.topicSchema().rowType().schema().fields())
                .map(Field::name)
                .containsExactly("_2_go", "a_b");
        assertThat(Conversions.avroSchema(table.topicSchema().envelope().schema())
                        .getName())
                .isEqualTo("Envelope");
        org.apache.avro.Schema rows =
                Conversions.avroSchema(table.topicSchema().keyType().schema());
        for (CapturedTable marked : List.of(table, rig.catalog().remainsOf(table.id()))) {
            marked.topicSchema().markerKey("token").validate();
            org.apache.avro.Schema markers = Conversions.avroSchema(
                    marked.topicSchema().markerKey("token").schema());
            assertThat(List.of(
                            SchemaCompatibility.checkReaderWriterCompatibility(rows, markers),
                            SchemaCompatibility.checkReaderWriterCompatibility(markers, rows)))
                    .allMatch(check -> check.getType() == SchemaCompatibilityType.COMPATIBLE);
        }
        assertThat(rig.table("twins", ColumnSettings.FIELD_NAMES, "avro").problem())
                .contains("a-b and a_b", "avro_unicode");
    }

    @Test
    void newTransformsCountAsAChangeUnlessTheOffsetCannotTellTheOldOnes() throws Exception {
        rig.run("CREATE TABLE shaped (id INT PRIMARY KEY)");
        CapturedTable plain = rig.table("shaped");
        CapturedTable shaped = rig.table("shaped", "transforms", "r", "transforms.r.type", "RegexRouter");

        assertThat(shaped.isAsStored(plain.fingerprint())).isFalse();
        assertThat(shaped.isAsStored(plain.schemaFingerprint())).isTrue();
    }

    @Test
    void whatChangesDocumentsChangesTheFingerprint() throws Exception {
        rig.run(
                "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a'), `c c` VARCHAR(4) CHARSET latin1, at DATETIME, f BOOLEAN)");
        List<Long> all = new ArrayList<>(List.of(rig.table("t").fingerprint()));
        rig.run("ALTER TABLE t COMMENT 'x', ADD INDEX (e), ALTER f SET DEFAULT 1");
        assertThat(rig.table("t", ColumnSettings.EXCLUDE, "d.other.e").fingerprint())
                .isEqualTo(all.get(0));
        for (String setting : List.of(
                "column.exclude.list=d.t.e",
                "message.key.columns=d.t:e",
                "datetime.timezone=UTC",
                "datetime.timezone=+01:00",
                "tinyint1.as.boolean=true",
                "field.name.adjustment.mode=avro")) {
            all.add(rig.table("t", setting.split("=")).fingerprint());
        }
        for (String change : List.of(
                "MODIFY e ENUM('b')",
                "MODIFY id INT UNSIGNED",
                "MODIFY `c c` VARCHAR(4) CHARSET cp1251",
                "CHANGE f g BOOLEAN",
                "MODIFY g BOOLEAN FIRST",
                "DROP PRIMARY KEY, ADD PRIMARY KEY (id, g)")) {
            rig.run("ALTER TABLE t " + change);
            all.add(rig.table("t").fingerprint());
        }
        assertThat(all).doesNotHaveDuplicates();
    }

    @Test
    void anEventOfAnotherLayoutGetsNoDecoder() throws Exception {
        List<String> others = new ArrayList<>(List.of(
                "a BIGINT, c CHAR(3), d DECIMAL(5,2)",
                "a INT, c CHAR(4), d DECIMAL(5,2)",
                "a INT, c CHAR(3), d DECIMAL(5,1)",
                "a INT, c CHAR(3)",
                "a INT, c CHAR(3), d DECIMAL(5,2), e BIGINT"));
        if (rig.server.version() >= 80_000) {
            rig.run("SET GLOBAL binlog_row_metadata = FULL");
            others.addAll(List.of("b INT, c CHAR(3), d DECIMAL(5,2)", "a INT UNSIGNED, c CHAR(3), d DECIMAL(5,2)"));
        }
        rig.run("CREATE TABLE t (id INT PRIMARY KEY, a INT, c CHAR(3), d DECIMAL(5,2))");
        TableMap map = rig.events("INSERT INTO t (id) VALUES (1)").get(0).map();
        assertThat(map.table()).isEqualTo(new TableId("d", "t"));
        assertThat(rig.table("t").decoder(map)).isPresent();
        for (String columns : others) {
            rig.run("DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY, " + columns + ")");
            assertThat(rig.table("t").decoder(map)).as(columns).isEmpty();
        }
    }

    @Test
    void manyTablesTakeFewQueries() throws Exception {
        rig.run(IntStream.range(0, 40)
                        .mapToObj("CREATE TABLE `t'?%d` (id INT PRIMARY KEY, c TEXT);"::formatted)
                        .collect(joining())
                + "CREATE TABLE T0 (a INT PRIMARY KEY); CREATE TABLE t0 (b INT PRIMARY KEY)");
        List<TableId> ids = new ArrayList<>(rig.catalog().tables(rig.connection));
        IntStream.range(0, 1958).forEach(i -> ids.add(new TableId("gone" + i % 50, "t" + i)));
        long before = rig.status("Questions");
        Map<TableId, CapturedTable> tables = rig.catalog().describe(rig.connection, ids);
        assertThat(rig.status("Questions") - before).isLessThanOrEqualTo(10);
        assertThat(tables).hasSize(42);
        assertThat(tables.get(new TableId("d", "T0")).columnNames()).containsExactly("a");
    }
}
