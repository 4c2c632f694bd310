package dev.millrace.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackageIT {
    private final List<File> jars = List.of(new File(System.getProperty("plugin.folder")).listFiles());

    @Test
    void holdsNothingThatTheWorkerProvidesOrOnlyTestsNeed() throws IOException {
        assertThat(jars).isNotEmpty();
        for (File jar : jars) {
            assertThat(entries(jar))
                    .as(jar.getName())
                    .noneMatch(
                            name -> name.matches(
                                    "(org/apache/kafka|kafka|org/slf4j|org/junit|org/testcontainers|io/debezium/connector|dev/millrace/testbed)/.*"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "source.SourceConnector, dev.millrace.source.MySqlSourceConnector",
        "sink.SinkConnector, dev.millrace.sink.ElasticsearchSinkConnector",
        "storage.Converter, dev.millrace.core.MillraceConverter",
        "transforms.Transformation, dev.millrace.transforms.RenameFields"
    })
    void announcesItsPlugins(String service, String plugin) throws IOException {
        List<String> announced = new ArrayList<>();
        for (File jar : jars) {
            try (ZipFile zip = new ZipFile(jar)) {
                ZipEntry manifest = zip.getEntry("META-INF/services/org.apache.kafka.connect." + service);
                if (manifest != null) {
                    new String(zip.getInputStream(manifest).readAllBytes(), UTF_8)
                            .lines()
                            .forEach(announced::add);
                }
            }
        }
        assertThat(announced).containsOnlyOnce(plugin);
    }

    @Test
    void zipHoldsTheFolderAndTheLicence() throws IOException {
        List<String> expected = Stream.concat(jars.stream().map(File::getName), Stream.of("", "LICENSE"))
                .map(name -> "millrace/" + name)
                .toList();
        assertThat(entries(new File(System.getProperty("plugin.zip")))).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static List<String> entries(File archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive)) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
