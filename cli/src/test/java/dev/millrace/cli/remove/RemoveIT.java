package dev.millrace.cli.remove;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoveIT {
    @TempDir
    Path folder;

    @Test
    void deployingAgainLoadsEverythingHoweverThePipelineOrItsIndexWent() throws IOException {
        try (Shop shop = new Shop("removed", 30)) {
            Search search = shop.stack.search();
            Worker worker = shop.stack.worker();
            shop.sql("CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO other VALUES (1)");
            apply(shop);
            awaitCommits(shop);

            // A write has brought the index back, with one of its rows.
            search.request("DELETE", "/" + shop.index());
            shop.sql("UPDATE item SET stock = 1 WHERE id = 1");
            Shop.PATIENTLY.until("it is back", () -> search.count(shop.index(), Search.MATCH_ALL) == 1);
            assertThat(apply(shop).err())
                    .contains("reads removed.item again", "not there")
                    .doesNotContain("removed.other");
            awaitCommits(shop);

            // Connect's own deletion leaves the offsets.
            worker.connector(shop.sourceName()).delete();
            worker.connector(shop.sinkName()).delete();
            search.request("DELETE", "/" + shop.index());
            assertThat(apply(shop).err()).contains("reads removed.item again");
            awaitCommits(shop);

            search.request("PUT", "/removed.removed.other/_doc/theirs", "{}");
            assertThat(remove(shop).expect(2).err()).contains("Nothing was removed", "--yes");
            assertThat(remove(shop, "--yes").expect(0).out())
                    .contains("connector removed-source", "topic removed.removed.item", "index " + shop.index() + "\n")
                    .contains("The index removed.removed.other stays");
            assertThat(search.request("GET", "/removed*").fieldNames())
                    .toIterable()
                    .containsExactly("removed.removed.other");
            assertThat(worker.request("GET", "/connectors").toString()).doesNotContain("removed");
            assertThat(apply(shop).err()).isEmpty();
            shop.awaitMirror();

            Path twin = Files.writeString(folder.resolve("removed-twin.txt"), Json.write(shop.sink));
            Cli.run("apply", "--connect", shop.url(), twin).expect(0);
            assertThat(Cli.run("remove", "--connect", shop.url(), "--indices", "--yes", "removed-twin.txt")
                            .expect(0)
                            .out())
                    .contains("removed-source stays", shop.index() + " stays, since removed-sink writes it too");
            shop.awaitMirror();
        }
    }

    private Cli apply(Shop shop) {
        return Cli.run("apply", "--connect", shop.url(), shop.save(folder)).expect(0);
    }

    private static Cli remove(Shop shop, String... options) {
        return Cli.run(Stream.concat(
                        Stream.of(
                                "remove",
                                "--connect",
                                shop.url(),
                                "--topics",
                                "--bootstrap-server",
                                shop.stack.broker().address(),
                                "--indices",
                                shop.sinkName()),
                        Stream.of(options))
                .toArray());
    }

    /** Waits until both connectors' offsets show the index as complete. */
    private static void awaitCommits(Shop shop) {
        shop.awaitMirror();
        ConnectClient connect = ConnectClient.at(shop.url());
        Shop.PATIENTLY.until("the offsets are committed", () -> {
            SourceProgress progress =
                    connect.progress(connect.connector(shop.sourceName()).orElseThrow());
            return progress.tableCount() == 2
                    && progress.pendingCount() == 0
                    && !progress.hasUnseenRequest()
                    && SinkOffsets.read(connect, shop.sinkName()).entrySet().stream()
                            .anyMatch(commit -> commit.getKey().topic().equals(shop.index()) && commit.getValue() > 0);
        });
    }
}
