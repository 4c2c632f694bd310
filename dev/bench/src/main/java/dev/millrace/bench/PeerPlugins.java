package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.MavenArtifacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** One {@code plugin.path} entry for the peers, so that they share a worker as Millrace's connectors do. */
final class PeerPlugins {
    private static final String DEBEZIUM = "3.7.1";
    private static final String SINK = "io.confluent.connect.elasticsearch.ElasticsearchSinkConnector";

    private PeerPlugins() {}

    static Path gather(@Nullable Path confluent) {
        Path debezium = MavenArtifacts.jars(
                "debezium-both-" + DEBEZIUM,
                "io.debezium:debezium-connector-mysql:" + DEBEZIUM + ".Final:jar",
                "io.debezium:debezium-connector-mariadb:" + DEBEZIUM + ".Final:jar");
        return attempt("gather the peers' plugins", () -> {
            Path plugins = Files.createTempDirectory(Rig.file(""), "peers");
            Files.createSymbolicLink(plugins.resolve("debezium"), debezium);
            if (confluent != null) {
                Path sink = Files.createDirectory(plugins.resolve("confluent"));
                Files.createSymbolicLink(sink.resolve("given"), confluent);
                writeManifest(sink.resolve("manifest.jar"));
            }
            return plugins;
        });
    }

    /** The sink has no service manifest of its own, and the workers find plugins by nothing else. */
    private static void writeManifest(Path jar) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry("META-INF/services/org.apache.kafka.connect.sink.SinkConnector"));
            zip.write(SINK.getBytes(UTF_8));
        }
    }
}
