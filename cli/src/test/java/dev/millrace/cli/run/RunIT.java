package dev.millrace.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Running;
import dev.millrace.cli.Shop;
import dev.millrace.cli.Unzipped;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as it ships: unpacked outside the checkout, and called with relative paths. */
class RunIT {
    private static final String READY = "Ctrl-C stops.";

    @TempDir
    Path home;

    @Test
    void resumesAfterAStopAndAfterAKill() throws IOException {
        Path unpacked = Unzipped.into(home.resolve("with space"));
        assertThat(Stream.of("LICENSE", "README.md", "CHANGELOG.md", "docs/getting-started.md"))
                .allSatisfy(name -> assertThat(unpacked.resolve(name)).isNotEmptyFile());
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
        Path secrets = Files.writeString(home.resolve("secrets.properties"), "url=" + shop.sink.get("connection.url"));
        shop.sink.put("connection.url", "${file:" + secrets + ":url}");
        shop.sink.put("errors.deadletterqueue.topic.name", "rejected");
        Path files = shop.save(home.resolve("files"));
        Map<String, String> copy = new HashMap<>(shop.sink);
        copy.put("index", "ran-copy");
        copy.remove("errors.deadletterqueue.topic.name");
        Path extra = Files.writeString(files.resolve("copy.json"), Json.write(copy));

        // The released build left a folder that existed as open as it was.
        Path state = Files.createDirectory(home.resolve("millrace-state"));
        Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxr-xr-x"));

        try (Running first = run().awaitOutput(READY);
                Running rival = run()) {
            assertThat(rival.awaitExit()).isEqualTo(2);
            assertThat(rival.output())
                    .startsWith("millrace: Another millrace run uses")
                    .hasLineCount(1);
            shop.awaitMirror();
            shop.awaitMirror("ran-copy");
            assertThat(Cli.run("apply", "--dry-run", "--connect", first.url(), files)
                            .expect(0)
                            .out()
                            .lines())
                    .containsExactly("ran-source: keep", "copy: keep", "ran-sink: keep");
            assertOnlyTheOwnerGetsIn(first, state);
            assertThat(first.stop()).as(first.output()).isZero();
        }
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
        String port = PublicPort.freeAddress().replaceFirst(".*:", "");
        try (Running third = run(port).awaitOutput(READY)) {
            assertThat(home.resolve(".millrace-run-" + port).resolve("run.properties"))
                    .exists();
            shop.awaitMirror();
            assertThat(version(shop))
                    .as("a row that a second load would rewrite")
                    .isEqualTo(loaded);

            shop.sql("CREATE TABLE keyless (a INT)");
            shop.stack.search().request("POST", "/" + shop.index() + "/_close");
            shop.sql("UPDATE item SET stock = 9 WHERE id = 4");
            third.awaitOutput("The partition is paused").awaitOutput("ran.keyless");

            shop.sql(
                    "CREATE TABLE huge (id INT PRIMARY KEY, a LONGTEXT); INSERT INTO huge VALUES (1, REPEAT('x', 26e6))");
            assertThat(third.awaitExit()).isEqualTo(2);
            assertThat(third.output())
                    .contains("millrace: ran-source failed:", "max.request.size")
                    .doesNotContain("\tat ", "Exception");
        }
    }

    private static void assertOnlyTheOwnerGetsIn(Running run, Path state) throws IOException {
        assertThat(statusOfGet(run.url() + "/connectors")).isEqualTo(401);
        assertThat(Files.getPosixFilePermissions(state)).isEqualTo(PosixFilePermissions.fromString("rwx------"));

        // A client that trusts the servers' certificate and has no key gets nothing from any of the three.
        Properties addresses =
                Utils.loadProps(state.resolve("access/run.properties").toString());
        String certificate = state.resolve("access/identity.pem").toString();
        assertThat(Cli.run("status", "--connect", addresses.get("connect"), "--connect-truststore", certificate)
                        .expect(2)
                        .err())
                .contains("Cannot reach Connect");
        for (String kind : List.of("servers", "controllers")) {
            try (Admin admin = Admin.create(Map.<String, Object>of(
                    "bootstrap." + kind,
                    kind.equals("servers") ? run.kafka() : addresses.getProperty("controller"),
                    "security.protocol",
                    "SSL",
                    "ssl.truststore.type",
                    "PEM",
                    "ssl.truststore.location",
                    certificate))) {
                assertThatThrownBy(admin.describeCluster().clusterId()::get)
                        .hasCauseInstanceOf(SslAuthenticationException.class);
            }
        }

        // The owner's commands work from another folder, and fill in the sink's placeholder.
        String url = run.url().replace("127.0.0.1", "localhost");
        JsonNode sink = Cli.run("status", "--json", "--connect", url, "--bootstrap-server", run.kafka(), "copy")
                .expect(0)
                .json()
                .at("/connectors/1");
        assertThat(sink.path("lag").isObject()).as(sink.toString()).isTrue();
        JsonNode unaided = Cli.run("status", "--json", "--connect", url, "copy")
                .expect(0)
                .json()
                .at("/connectors/1");
        assertThat(unaided.path("lag").isObject()).as(unaided.toString()).isTrue();
        assertThat(ConnectClient.at(url).connector("ran-sink").orElseThrow().text("connection.url"))
                .startsWith("http");
    }

    private static int statusOfGet(String url) throws IOException {
        return ((HttpURLConnection) URI.create(url).toURL().openConnection()).getResponseCode();
    }

    private Running run() {
        return run("0");
    }

    private Running run(String port) {
        return new Running(
                List.of("./millrace", "run", "--port", port, "files"),
                home,
                Map.of(
                        "SHOP_PASSWORD",
                        Database.PASSWORD,
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -Xmx384m -Duser.home=" + home));
    }

    private static long version(Shop shop) {
        return shop.stack
                .search()
                .request("GET", "/" + shop.index() + "/_doc/1")
                .required("_version")
                .asLong();
    }
}
