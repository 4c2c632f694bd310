package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.PatternList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RiverImportTest {
    private static final String SERVERS = "my_user = 'u'\nes_addr = 'search:9200'\n";

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop  | orders           | shop.ORDERS          | shop.orders2
            s.p   | a,b c            | s.p.a,b c            | sxp.a,b c
            shop  | t_[0-9]{4}       | shop.old_t_00012_bak | shop.t_001
            shop  | ^t_[^x]{1,2}$    | shop.t_12            | shop.at_12
            shop  | *                | shop.any             | shop2.any
            shop  | t[[:digit:],]+$  | shop.t1,             | shop.tx
            shop  | t\\\\\\\\d       | shop.t\\d            | shop.t1
            shop  | t\\\\d           | shop.t1              | shop.td
            """)
    void tablesAreThoseOfTheRiver(String schema, String table, String taken, String left) {
        PatternList list = PatternList.of(river("[[source]]\nschema = '%s'\ntables = ['%s']".formatted(schema, table))
                .settings("river-source")
                .get("table.include.list"));
        assertThat(list.matches(taken)).as("%s", list).isTrue();
        assertThat(list.matches(left)).isFalse();
    }

    @Test
    void aLaterWildcardRuleOverwritesAllButFilterAndPipeline() {
        Map<String, String> sink = river("""
                source = [{schema = "s", tables = ["t.*"]}]
                rule = [{schema = "s", table = "t1", index = "own", pipeline = "p", filter = ["a.b", "c`"]},
                        {schema = "s", table = "t.*", index = "all", id = ["k"]}]
                """).settings("river-sink");
        assertThat(sink)
                .containsEntry("targets.all-1.index", "all")
                .containsEntry("targets.all-1.pipeline", "p")
                .containsEntry("transforms.all-1-filter.include", "`a.b`, `c```");
        assertThat(PatternList.of(sink.get("targets.all-2.tables")).matches("s.t1"))
                .isFalse();
        assertThat(PatternList.of(sink.get("targets.all-2.tables")).matches("s.t12"))
                .isTrue();
    }

    @Test
    void typesOfOneIndexKeepTheirIdsApart() {
        assertThat(river("""
                        source = [{schema = "s", tables = ["a", "b", "c"]}]
                        rule = [{schema = "s", table = "a", index = "c", type = "A"}, {schema = "s", table = "b", type = "b2"}]
                        """).settings("river-sink"))
                .containsEntry("targets.c-1.id", "a-${key}")
                .doesNotContainKey("targets.b-2.id");
    }

    @Test
    void reportsWhatNoRuleTakes() {
        Imported imported = river("""
                My_Addr = "/tmp/mysql.sock"
                es_password = "hunter2"
                source = [{schema = "s", tables = ["a"], where = "x"}]
                rule = [{schema = "s", table = "a", nested = {x = 1}}, {schema = "s", table = "b"}]
                """);
        assertThat(imported.run().expect(1).out()).doesNotContain("hunter2");
        assertThat(imported.notes("not_carried"))
                .map(note -> note.substring(0, note.indexOf(':')))
                .containsExactlyInAnyOrder("my_addr", "es_password", "source where", "rule nested", "rule");
    }

    @Test
    void resumesOnlyOnRequest() throws IOException {
        Files.writeString(home.resolve("master.info"), "bin_name = \"bin.000003\"\r\nbin_pos = 154\r\n");
        String text = "data_dir = '/srv/river/var'\nsource = [{schema = 's', tables = ['a']}]";
        assertThat(river(text).files().get("river-source").has("initial_offsets"))
                .isFalse();
        assertThat(river(text, "--resume").files().get("river-source").get("initial_offsets"))
                .hasToString(
                        "[{\"partition\":{\"server\":\"river\"},\"offset\":{\"file\":\"bin.000003\",\"pos\":154}}]");
    }

    private Imported river(String text, Object... options) {
        return Imported.ofText(home, "river.toml", SERVERS + text, options).assertValid();
    }
}
