package dev.millrace.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Search;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplyIT {
    @TempDir
    Path folder;

    @Test
    void changesAllOrNothingAndOnlyWhatDiffers() {
        try (Shop shop = new Shop("applied", 10)) {
            Stream.of(shop.source, shop.sink)
                    .forEach(file -> file.keySet().removeIf(name -> name.matches(".*\\.(converter|override\\..*)")));
            shop.sink.put("batch.size", "many");
            assertThat(apply(shop).expect(2).err()).contains("applied-sink: batch.size: ", "no connector was changed");
            shop.sink.put("mapping.overides", shop.sink.remove("batch.size"));
            assertThat(apply(shop).expect(2).err()).contains("Did you mean mapping.overrides?");
            shop.sink.remove("mapping.overides");
            assertThat(Cli.run("apply", "--dry-run", "--connect", shop.url(), shop.save(folder))
                            .expect(0)
                            .out()
                            .lines())
                    .containsExactly("applied-source: create", "applied-sink: create");
            assertThat(shop.stack.worker().request("GET", "/connectors").toString())
                    .doesNotContain("applied");

            apply(shop).expect(0);
            shop.awaitMirror();
            assertThat(shop.stack
                            .worker()
                            .request("GET", "/connectors/applied-sink/config")
                            .toString())
                    .contains("MillraceConverter", "read_committed");

            shop.stack.worker().request("PATCH", "/connectors/applied-source/config", "{\"reread.id\": \"1\"}");
            shop.sink.put("linger.ms", "5");
            assertThat(apply(shop).expect(0).out().lines())
                    .containsExactly("applied-source: keep", "applied-sink: update linger.ms");
            assertThat(shop.stack
                            .worker()
                            .request("GET", "/connectors/applied-sink/config")
                            .path("linger.ms")
                            .asText())
                    .isEqualTo("5");
        }
    }

    @Test
    void hasTheIndexFollowTheFiles() {
        try (Shop shop = new Shop("followed", 10)) {
            Search search = shop.stack.search();
            String red = "{\"match\": {\"title\": \"RUNNING\"}}";
            shop.sql("CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO other VALUES (1)");
            apply(shop).expect(0);
            shop.awaitMirror();
            Shop.PATIENTLY.until(
                    "both are loaded", () -> search.count("followed.followed.other", Search.MATCH_ALL) == 1);

            shop.sink.put("mapping.overrides", "{\"title\": {\"type\": \"text\", \"analyzer\": \"klingon\"}}");
            assertThat(apply(shop).expect(2).err()).contains("[klingon]", "no connector was changed");
            shop.sink.remove("mapping.overrides");

            shop.sink.putAll(Map.of(
                    "targets",
                    "items",
                    "targets.items.tables",
                    "followed\\.item",
                    "targets.items.mapping.overrides",
                    "{\"title\": {\"type\": \"text\", \"analyzer\": \"whitespace\"}}"));
            assertThat(apply(shop).expect(0).err())
                    .contains("reads followed.item again (about ", "definition changes")
                    .doesNotContain("other");
            Shop.PATIENTLY.until(
                    "it is rebuilt",
                    () -> search.request("GET", "/" + shop.index()).has(shop.index() + "-gen-1"));
            assertThat(search.count(shop.index(), red)).isZero();

            shop.sink.putAll(Map.of("targets.items.index", "followed-items", "targets.items.id", "i${key}"));
            String unfed = "No readable table feeds the index " + shop.index() + "-gen-1";
            assertThat(apply(shop).expect(0).err())
                    .contains("to rebuild followed-items", unfed)
                    .doesNotContain("other");
            Shop.PATIENTLY.until(
                    "it has moved",
                    () -> search.count("followed-items", "{\"match\": {\"title\": \"running\"}}") == 10);
            assertThat(search.count("followed-items", red)).isZero();
            assertThat(Cli.run("status", "--connect", shop.url(), shop.sinkName())
                            .out())
                    .contains(unfed)
                    .doesNotContain("followed-items");

            Map<String, String> hiding = Map.of(
                    "transforms",
                    "s",
                    "transforms.s.type",
                    "dev.millrace.transforms.SelectFields",
                    "transforms.s.tables",
                    "followed\\.item");
            shop.source.putAll(hiding);
            shop.source.put("transforms.s.exclude", "stock");
            assertThat(apply(shop).expect(0).err())
                    .contains("followed.item again", "its transforms change")
                    .doesNotContain("other");
            Shop.PATIENTLY.until(
                    "it is hidden", () -> search.count("followed-items", "{\"exists\": {\"field\": \"stock\"}}") == 0);

            search.request("POST", "/followed-items/_update/i1", "{\"doc\": {\"likes\": 3}}");
            shop.sink.putAll(hiding);
            shop.sink.put("transforms.s.exclude", "title");
            assertThat(apply(shop).expect(1).err()).contains("the sink's transforms change", "would destroy [likes]");

            shop.source.put("transforms.s.exclude", "stock,title");
            assertThat(apply(shop).expect(2).err()).contains("[likes] in followed-items", "No connector was changed");
        }
    }

    private Cli apply(Shop shop) {
        return Cli.run("apply", "--connect", shop.url(), shop.save(folder));
    }
}
