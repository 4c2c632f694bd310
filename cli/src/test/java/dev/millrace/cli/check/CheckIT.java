package dev.millrace.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Search;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckIT {
    @TempDir
    Path folder;

    @Test
    void findsFaultySettingsGrantsAndKeysHereAndOnAWorker() {
        Shop shop = new Shop("checked", 1);
        Cli.run("check", shop.save(folder)).expect(0);
        Cli.run("check", "--connect", shop.url(), folder).expect(0);

        shop.sql("CREATE TABLE keyless (a INT)");
        assertThat(Cli.run("check", folder).expect(1).out()).contains("warning: ", "checked.keyless will be left out");

        shop.sql("CREATE USER weak IDENTIFIED BY 'hunter2'; GRANT SELECT ON *.* TO weak");
        shop.source.putAll(Map.of(
                "database.user",
                "weak",
                "database.password",
                "hunter2",
                "table.include.list",
                "checked\\.item, checked\\.keyless",
                "snapshot.mdoe",
                "initial",
                "producer.batch.size",
                "262144",
                "producer.override.batch.size",
                "16384",
                "producer.override.linger.ms",
                "soon"));
        shop.sink.putAll(Map.of(
                "transforms", "rename",
                "transforms.rename.type", "dev.millrace.transforms.RenameFields",
                "transforms.rename.rename", "a:b",
                "transforms.drop.type", "dev.millrace.transforms.SelectFields",
                "errors.tolerance", "all"));
        shop.save(folder);

        for (Cli run : List.of(Cli.run("check", folder), Cli.run("check", "--connect", shop.url(), folder))) {
            assertThat(run.expect(1).out())
                    .contains(
                            "REPLICATION SLAVE",
                            "checked.keyless",
                            "error: checked-source: producer.override.linger.ms: ",
                            "snapshot.mdoe: Nothing reads this setting. Did you mean snapshot.mode?",
                            "Did you mean producer.override.batch.size?",
                            "warning: checked-source: producer.override.batch.size: ",
                            "error: checked-sink: transforms.rename.renames: ",
                            "Did you mean transforms.rename.renames?",
                            "List drop in transforms",
                            "Set errors.deadletterqueue.topic.name")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void findsFieldsToHideThatNoTableHasOnEitherSide() {
        Shop shop = new Shop("unhidden", 1);
        shop.source.putAll(Map.of(
                "transforms", "rename",
                "transforms.rename.type", "dev.millrace.transforms.RenameFields",
                "transforms.rename.renames", "stock:stocks"));
        shop.sink.putAll(Map.of(
                "transforms", "hide",
                "transforms.hide.type", "dev.millrace.transforms.MaskFields",
                "transforms.hide.fields", "stock, title"));
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                .contains("error: unhidden-sink: transforms.hide.fields: 'stock' ", "unhidden.item.stocks")
                .doesNotContain("'title'");

        shop.source.put("column.exclude.list", ".*titel");
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                .contains("error: unhidden-source: column.exclude.list: ", "unhidden.item.title");
    }

    @Test
    void findsClashesWithMappingsTemplatesAndOtherTables() {
        Shop shop = new Shop("clash", 1);
        Search search = shop.stack.search();
        shop.sql("""
                CREATE TABLE empty_one (id INT PRIMARY KEY, born DATE);
                CREATE TABLE a (id INT PRIMARY KEY);
                CREATE TABLE b (id INT PRIMARY KEY);
                CREATE TABLE reserved (id INT PRIMARY KEY, _source INT, `No.` INT);
                CREATE TABLE Reserved (id INT PRIMARY KEY);
                """);
        search.request(
                "PUT", "/" + shop.index(), "{\"mappings\": {\"properties\": {\"stock\": {\"type\": \"byte\"}}}}");
        search.request("PUT", "/_index_template/clash", """
                {"index_patterns": ["clash.clash.empty*"],
                 "template": {"mappings": {"properties": {"born": {"type": "boolean"}}}}}""");
        shop.sink.putAll(
                Map.of("targets", "both", "targets.both.tables", "clash\\.[ab]", "targets.both.index", "clash-ab"));

        assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                .contains("maps stock as byte", "maps born as boolean", "could overwrite", "clash.clash.Reserved")
                .hasLineCount(4);
        assertThat(search.request("GET", "/clash*").fieldNames()).toIterable().containsExactly(shop.index());

        // The mapping is held against the field as the transform leaves it.
        shop.source.putAll(Map.of(
                "table.include.list", "clash\\.item",
                "transforms", "rename",
                "transforms.rename.type", "dev.millrace.transforms.RenameFields",
                "transforms.rename.renames", "title:words"));
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out()).contains("maps stock as byte");
        shop.source.put("transforms.rename.renames", "stock:count");
        Cli.run("check", shop.save(folder)).expect(0);

        shop.sink.put("topics.regex", "clash\\.item");
        assertThat(Cli.run("check", "--json", shop.save(folder))
                        .expect(1)
                        .json()
                        .at("/findings/0/setting")
                        .asText())
                .isEqualTo("topics.regex");
    }
}
