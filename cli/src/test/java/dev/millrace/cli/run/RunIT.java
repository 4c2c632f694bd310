package dev.millrace.cli.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.cli.Running;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as it ships: unpacked outside the checkout, and called with relative paths. */
class RunIT {
    private static final String READY = "Ctrl-C stops.";

    @TempDir
    Path home;

    @Test
    void resumesAfterAStopAndAfterAKill() throws IOException {
        Path unpacked = unpack(home.resolve("with space"));
        assertThat(unpacked.resolve("LICENSE")).isNotEmptyFile();
        assertThat(Pattern.compile("licenses/\\S+")
                        .matcher(Files.readString(unpacked.resolve("NOTICE")))
                        .results())
                .isNotEmpty()
                .allSatisfy(
                        licence -> assertThat(unpacked.resolve(licence.group())).isNotEmptyFile());
        Files.createSymbolicLink(home.resolve("millrace"), unpacked.resolve("bin/millrace"));

        Shop shop = new Shop("ran", 500);
        shop.source.put("database.password", "${env:SHOP_PASSWORD}");
        shop.source.put("topic.creation.default.replication.factor", "3");
        shop.sink.put("errors.deadletterqueue.topic.name", "rejected");
        Path files = shop.save(home.resolve("files"));
        Map<String, String> copy = new HashMap<>(shop.sink);
        copy.put("index", "ran-copy");
        copy.remove("errors.deadletterqueue.topic.name");
        Path extra = Files.writeString(files.resolve("copy.json"), Json.write(copy));

        try (Running first = run().awaitOutput(READY);
                Running rival = run()) {
            assertThat(rival.awaitExit()).isEqualTo(2);
            assertThat(rival.output())
                    .startsWith("millrace: Another millrace run uses")
                    .hasLineCount(1);
            shop.awaitMirror();
            shop.awaitMirror("ran-copy");
            assertThat(Cli.run("apply", "--dry-run", "--connect", first.url(), extra)
                            .expect(0)
                            .out())
                    .isEqualToIgnoringNewLines("copy: keep");
            assertThat(first.stop()).as(first.output()).isZero();
        }
        assertThat(Files.getPosixFilePermissions(home.resolve("millrace-state")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        long loaded = version(shop);

        shop.sql("DELETE FROM item WHERE id = 2; UPDATE item SET stock = 7 WHERE id = 3");
        Files.delete(extra);
        shop.sink.put("batch.size", "100");
        shop.save(files);
        try (Running second = run().awaitOutput(READY)) {
            assertThat(second.output()).contains("copy: remove", "ran-source: keep", "ran-sink: update batch.size");
            shop.awaitMirror();
        }

        // That one was killed.
        shop.sql("UPDATE item SET stock = 8 WHERE id = 4");
        try (Running third = run().awaitOutput(READY)) {
            shop.awaitMirror();
            assertThat(version(shop))
                    .as("a row that a second load would rewrite")
                    .isEqualTo(loaded);

            shop.sql("CREATE TABLE odd (id INT PRIMARY KEY, _source INT); INSERT INTO odd VALUES (1, 1)");
            assertThat(third.awaitExit()).isEqualTo(2);
            assertThat(third.output())
                    .contains("millrace: ran-sink failed:", "RenameFields")
                    .doesNotContain("\tat ", "Exception");
        }
    }

    private Running run() {
        return new Running(
                List.of("./millrace", "run", "--port", "0", "files"),
                home,
                Map.of("SHOP_PASSWORD", Database.PASSWORD, "JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx384m"));
    }

    private static long version(Shop shop) {
        return shop.stack
                .search()
                .request("GET", "/" + shop.index() + "/_doc/1")
                .required("_version")
                .asLong();
    }

    private static Path unpack(Path folder) throws IOException {
        Path archive = Path.of(System.getProperty("cli.zip"));
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("enablePosixFileAttributes", true));
                Stream<Path> entries = Files.walk(zip.getPath("millrace-cli"))) {
            for (Path entry : entries.filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS))
                    .toList()) {
                Path file = folder.resolve(entry.toString());
                Files.createDirectories(file.getParent());
                Files.setPosixFilePermissions(Files.copy(entry, file), Files.getPosixFilePermissions(entry));
            }
        }
        return folder.resolve("millrace-cli");
    }
}
