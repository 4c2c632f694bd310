package dev.millrace.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConnectorDefaultsTest {
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";
    private static final ConnectorSpec SOURCE =
            new ConnectorSpec("in", Map.of("connector.class", "MySqlSource", "topic.prefix", "a"));
    private static final ConnectorSpec SINK =
            new ConnectorSpec("out", Map.of("connector.class", "ElasticsearchSink", "topics.regex", "a\\..*"));

    @TempDir
    Path folder;

    static List<ConnectorSpec> examples() {
        return ConnectorFiles.readAsWritten(List.of(Project.root().resolve("examples"))).stream()
                .filter(example -> !example.name().startsWith("debezium"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("examples")
    void theDefaultsAreWhatTheExamplesSpellOut(ConnectorSpec example) {
        Map<String, String> decided = new HashMap<>(example.settings());
        decided.keySet()
                .removeIf(setting -> setting.matches(
                        ".*\\.(converter|(override|creation)\\..*|replication\\.factor|headers\\.enable)"));

        assertThat(decided).hasSizeLessThan(example.settings().size());
        assertThat(ConnectorDefaults.fill(List.of(example.withOnly(decided)))).containsExactly(example);
    }

    @Test
    void aFileOverrulesADefaultOrDeclinesIt() throws IOException {
        Files.writeString(folder.resolve("in.json"), """
                {"connector.class": "MySqlSource", "producer.override.linger.ms": 5, "producer.override.batch.size": null}""");
        Files.writeString(folder.resolve("other.json"), "{\"connector.class\": \"FileStreamSource\"}");

        List<ConnectorSpec> read = ConnectorFiles.read(List.of(folder));

        assertThat(read.get(0).settings())
                .containsEntry("producer.override.linger.ms", "5")
                .containsKey("value.converter")
                .doesNotContainKey("producer.override.batch.size");
        assertThat(read.get(1).settings()).containsOnlyKeys("name", "connector.class");
    }

    @Test
    void topicsThatAnotherConverterWritesKeepIt() {
        ConnectorSpec debezium = SOURCE.with(Map.of("connector.class", "io.debezium.connector.mysql.MySqlConnector"));
        List<List<ConnectorSpec>> kept = List.of(
                ConnectorDefaults.fill(List.of(SOURCE, SINK), List.of(SOURCE, SINK)),
                ConnectorDefaults.fill(List.of(SINK), List.of(debezium)),
                ConnectorDefaults.fill(List.of(SOURCE), List.of(SINK)),
                ConnectorDefaults.fill(List.of(SOURCE.with(Map.of("value.converter", JSON)), SINK)),
                ConnectorDefaults.fill(List.of(SOURCE, SINK.with(Map.of("value.converter.schemas.enable", "false")))),
                ConnectorDefaults.fill(List.of(SOURCE.with(Map.of("key.converter", "")), SINK)));

        kept.forEach(all -> assertThat(all).noneMatch(one -> one.settings().containsKey("key.converter")));
        assertThat(ConnectorDefaults.fill(List.of(SINK), List.of(debezium.with(Map.of("topic.prefix", "b"))))
                        .get(0)
                        .settings())
                .containsKey("key.converter");
    }

    @Test
    void aShortFileVouchesForTheConnectorThatItGave() {
        TrustedFiles trusted = new TrustedFiles(List.of(SINK));
        ConnectorSpec deployed = ConnectorDefaults.fill(List.of(SINK)).get(0);

        assertThat(trusted.distrustOf(deployed)).isEmpty();
        assertThat(trusted.distrustOf(SINK)).isEmpty();
        assertThat(trusted.distrustOf(deployed.with(Map.of("value.converter", JSON))))
                .isPresent();
    }
}
