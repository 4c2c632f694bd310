package dev.millrace.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** The examples that no test can run stay in step with those that are run. */
class ExamplesTest {
    private static final Path EXAMPLES = Project.root().resolve("examples");

    @Test
    void theListHasEveryFile() throws IOException {
        Path list = EXAMPLES.resolve("README.md");
        try (Stream<Path> files = Files.walk(EXAMPLES)) {
            assertThat(list)
                    .content()
                    .contains(files.filter(file -> Files.isRegularFile(file) && !file.equals(list))
                            .map(file -> "(" + EXAMPLES.relativize(file) + ")")
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({"1, mysql-source.json", "2, elasticsearch-sink.json"})
    void strimzisConnectorsAreTheExamples(int place, String file) throws IOException {
        JsonNode spec = documents("deploy/strimzi.yaml").get(place).required("spec");
        Map<String, String> settings =
                new HashMap<>(Map.of("connector.class", spec.required("class").asText()));
        spec.required("config").forEachEntry((name, value) -> settings.put(name, value.asText()));
        Map<String, String> example = Project.example(file);

        List<String> local = List.of("database.hostname", "database.password", "connection.url", "tasks.max");
        settings.keySet().removeAll(local);
        example.keySet().removeAll(local);
        assertThat(settings).isEqualTo(example);
    }

    @Test
    void composeCreatesTheUserOfTheExample() throws IOException {
        Map<String, String> source = Project.example("mysql-source.json");

        assertThat(documents("deploy/compose.yaml")
                        .get(0)
                        .at("/configs/shop/content")
                        .asText())
                .contains("CREATE USER %s IDENTIFIED BY '%s'"
                        .formatted(source.get("database.user"), source.get("database.password")));
    }

    private static List<JsonNode> documents(String file) throws IOException {
        List<JsonNode> documents = new ArrayList<>();
        new Yaml()
                .loadAll(Files.readString(EXAMPLES.resolve(file)))
                .forEach(document -> documents.add(Json.parse(Json.write(document))));
        return documents;
    }
}
