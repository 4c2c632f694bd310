package dev.millrace.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Project;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackageIT {
    private final List<File> jars =
            List.of(Project.plugins().resolve("millrace").toFile().listFiles());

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
        "source.SourceConnector, dev.millrace.source.poll.MySqlPollingSourceConnector",
        "source.SourceConnector, dev.millrace.elasticsearch.source.ElasticsearchSourceConnector",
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

    /** It is compiled against one Kafka, whose internal classes move in other releases. */
    @ParameterizedTest
    @ValueSource(strings = {Broker.OLDEST, Broker.NEWEST})
    void usesOnlyClassesThatTheWorkerHas(String version) throws IOException {
        StringWriter report = new StringWriter();
        String[] arguments = Stream.concat(
                        Stream.of("-verbose:class"),
                        jars.stream()
                                .filter(jar -> jar.getName().startsWith("millrace-"))
                                .map(File::getPath))
                .toArray(String[]::new);
        ToolProvider.findFirst("jdeps").orElseThrow().run(new PrintWriter(report), new PrintWriter(report), arguments);
        Set<String> needed = Pattern.compile("org\\.apache\\.kafka\\.\\S+")
                .matcher(report.toString())
                .results()
                .map(name -> name.group().replace('.', '/') + ".class")
                .collect(Collectors.toCollection(TreeSet::new));
        assertThat(needed).as("Kafka classes in %s", report).isNotEmpty();

        for (File jar : Broker.libraries(version).toFile().listFiles()) {
            entries(jar).forEach(needed::remove);
        }
        assertThat(needed).as("classes that Kafka " + version + " lacks").isEmpty();
    }

    private static List<String> entries(File archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive)) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
