package dev.millrace.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

class PrintFormatTest {
    @TempDir
    Path folder;

    @Test
    void printsWhatConnectTakesAndLeavesPlaceholders() throws IOException {
        Files.writeString(folder.resolve("q.sql"), "SELECT id\nFROM t");
        Files.writeString(folder.resolve("in.json"), """
                {"connector.class": "MySqlSource", "database.password": "${env:MILLRACE_UNSET}", "documents.d.sql": "q.sql",
                 "initial_offsets": [{"partition": {"server": "a"}, "offset": {"pos": 4}}]}""");

        Cli printed = Cli.run("apply", "--print", folder).expect(0);

        assertThat(printed.json().fieldNames()).toIterable().containsExactly("name", "config", "initial_state");
        assertThat(printed.out()).contains("${env:MILLRACE_UNSET}", "SELECT id\\nFROM t", "MillraceConverter", "lz4");
        assertThat(printed.err()).contains("PATCH /connectors/in/offsets");
    }

    @Test
    void printsStrimzisResourcesWithEachValueAsText() throws IOException {
        Path file = Files.writeString(folder.resolve("out.json"), """
                {"connector.class": "ElasticsearchSink", "tasks.max": 2, "index": "no", "id": "${db}: #1", "routing": "n"}""");

        String printed = Cli.run("apply", "--format", "strimzi", "--cluster", "ours", file)
                .expect(0)
                .out();

        JsonNode resource = Json.parse(Json.write(new Yaml().load(printed)));
        assertThat(resource.get("metadata"))
                .isEqualTo(Json.parse("{\"name\": \"out\", \"labels\": {\"strimzi.io/cluster\": \"ours\"}}"));
        assertThat(resource.at("/spec/tasksMax").intValue()).isEqualTo(2);
        assertThat(resource.at("/spec/config/id").textValue()).isEqualTo("${db}: #1");
        assertThat(printed)
                .contains("index: 'no'", "routing: 'n'", "read_committed")
                .doesNotContain("tasks.max");
        assertThat(Cli.run("apply", "--format=strimzi", Files.move(file, folder.resolve("My_Sink.json")))
                        .expect(2)
                        .err())
                .contains("Kubernetes refuses the name My_Sink");
    }
}
