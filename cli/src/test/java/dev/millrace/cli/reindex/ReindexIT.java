package dev.millrace.cli.reindex;

import static dev.millrace.cli.Shop.PATIENTLY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.SharedStack;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReindexIT {
    private static final int ITEMS = 3000;
    private static final String WHOLE_TITLE = "{\"prefix\": {\"title\": \"running shoe\"}}";

    private final Search search = SharedStack.get().search();

    @TempDir
    Path folder;

    @Test
    void swapsUnderWritesAndSearches() throws IOException {
        try (Shop shop = new Shop("rebuilt", ITEMS)) {
            shop.sql("CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO other VALUES (1)");
            shop.start();
            shop.awaitMirror();
            String name = shop.index();
            search.request("PUT", "/" + name + "/_alias/first", "{\"filter\": {\"term\": {\"id\": 1}}}");
            assertThat(reindex(shop).expect(2).err()).contains("--index", name, "rebuilt.rebuilt.other");
            assertThat(search.count(name, WHOLE_TITLE)).isZero();

            // The first swap deletes the index that has the name, and with it a search that is just then under way.
            String first;
            try (Traffic traffic = new Traffic(shop, ITEMS)) {
                Path exact = file("{\"mappings\": {\"properties\": {\"title\": {\"type\": \"keyword\"}}}}");
                first = successor(reindex(shop, "--index", name, "--definition", exact));
                List<String> faults = traffic.stop();
                assertThat(faults).hasSizeLessThan(2).noneMatch(fault -> fault.startsWith(Traffic.MISCOUNT));
            }
            shop.awaitMirror();
            assertThat(search.count(name, WHOLE_TITLE)).isGreaterThanOrEqualTo(ITEMS);

            String second;
            try (Traffic traffic = new Traffic(shop, ITEMS)) {
                second = successor(reindex(
                        shop, "--index", name, "--definition", file("{\"settings\": {\"number_of_shards\": 2}}")));
                assertThat(traffic.stop()).isEmpty();
            }
            shop.awaitMirror();
            assertThat(search.request("GET", "/" + name).fieldNames())
                    .toIterable()
                    .containsExactly(second);
            assertThat(search.request("GET", "/" + name + "*").fieldNames())
                    .toIterable()
                    .containsExactly(second);
            assertThat(search.request("GET", "/" + name + "/_count")
                            .at("/_shards/total")
                            .asInt())
                    .isEqualTo(2);
            assertThat(search.count(name, WHOLE_TITLE)).isGreaterThanOrEqualTo(ITEMS);
            assertThat(search.count(first, Search.MATCH_ALL)).isGreaterThanOrEqualTo(ITEMS);
            assertThat(search.count("first", Search.MATCH_ALL)).isOne();
        }
    }

    @Test
    void rollsBackAndResumes() throws IOException {
        try (Shop shop = new Shop("resumed", 50)) {
            shop.sql("ALTER TABLE item ADD changed TIMESTAMP(3) NOT NULL DEFAULT NOW(3) ON UPDATE NOW(3),"
                    + " ADD INDEX (changed)");
            shop.source.putAll(Project.examplePollingSource(shop.stack.database(), "resumed", "resumed\\..*"));
            shop.source.putAll(Map.of("tracking.column", "changed", "poll.interval.ms", "100"));
            shop.start();
            String name = shop.index();
            PATIENTLY.until("it is loaded", () -> search.count(name, Search.MATCH_ALL) == 50);

            search.request("PUT", "/" + name + "/_doc/theirs", "{}");

            Path unfit = file("{\"mappings\": {\"properties\": {\"title\": {\"type\": \"long\"}}}}");
            assertThat(reindex(shop, "--definition", unfit).expect(2).err()).contains("title", "--abort");
            assertThat(reindex(shop, "--fresh").expect(2).err()).contains("began with other options");
            reindex(shop, "--abort").expect(0);
            assertThat(search.request("GET", "/" + name + "*?expand_wildcards=all")
                            .fieldNames())
                    .toIterable()
                    .containsExactly(name);

            String successor = successor(reindex(shop, "--no-swap"));
            shop.sql("UPDATE item SET stock = 9 WHERE id <= 5");
            PATIENTLY.until(
                    "the new index stays current", () -> search.count(successor, "{\"term\": {\"stock\": 9}}") == 5);
            assertThat(search.request("GET", "/" + name).has(name)).isTrue();
            assertThat(successor(reindex(shop))).isEqualTo(successor);
            assertThat(search.count(name, Search.MATCH_ALL)).isEqualTo(51);
            assertThat(reindex(shop, "--abort").expect(2).err()).contains("no unfinished reindex");

            reindex(shop, "--fresh", "--drop-others").expect(0);
            assertThat(search.count(name, Search.MATCH_ALL)).isEqualTo(50);
        }
    }

    @Test
    void keepsOtherProgramsFieldsUnlessTold() {
        try (Shop shop = new Shop("enriched", 5)) {
            shop.start();
            shop.awaitMirror();
            String name = shop.index();
            // The documents keep a column that is hidden from now on.
            shop.sink.putAll(Map.of(
                    "transforms", "hide",
                    "transforms.hide.type", "dev.millrace.transforms.SelectFields",
                    "transforms.hide.exclude", "stock"));
            Connector sink = shop.stack.worker().connector(shop.sinkName());
            sink.stop();
            sink.start(shop.sink);
            sink.resume();
            PATIENTLY.until(
                    "the sink runs",
                    () -> sink.status().at("/tasks/0/state").asText().equals("RUNNING"));
            search.request("POST", "/" + name + "/_update/1", "{\"doc\": {\"popularity\": 3, \"seen\": {\"by\": 1}}}");

            assertThat(reindex(shop).expect(2).err())
                    .contains("--drop-field popularity,seen")
                    .doesNotContain("stock");
            assertThat(reindex(shop, "--drop-field", "seen").expect(2).err()).contains("[popularity]");
            assertThat(search.request("GET", "/" + name + "/_source/1").fieldNames())
                    .toIterable()
                    .contains("popularity", "stock");

            // With every document edited, the rows still vouch for the columns that the pipeline writes.
            for (int id = 2; id <= 5; id++) {
                search.request("POST", "/" + name + "/_update/" + id, "{\"doc\": {\"popularity\": 1}}");
            }
            assertThat(reindex(shop).expect(2).err()).contains("[popularity, seen, stock]");
            reindex(shop, "--drop-field", "popularity, seen, stock").expect(0);
        }
    }

    private Path file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "index", ".json"), content);
    }

    private static Cli reindex(Shop shop, Object... options) {
        return Cli.run(Stream.concat(
                        Stream.of("reindex", "--json", "--connect", shop.url(), shop.sinkName()), Stream.of(options))
                .toArray());
    }

    private static String successor(Cli run) {
        JsonNode result = run.expect(0).json();
        return result.required("new").asText();
    }
}
