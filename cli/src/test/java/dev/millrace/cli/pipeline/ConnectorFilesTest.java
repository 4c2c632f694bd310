package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.console.CommandException;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConnectorFilesTest {
    private static final String SETTINGS = """
            {
              "connector.class": "MySqlSource",
              "database.port": "3306",
              "sweep.enabled": "true",
              "database.password": "hunter2ü"
            }""";
    private static final String CLEAN = "{\"name\": \"shop\", \"config\": " + SETTINGS + "}\n";

    @TempDir
    Path folder;

    static Stream<byte[]> asPeopleSaveThem() {
        return Stream.concat(
                Stream.of(CLEAN.getBytes(UTF_16)),
                Stream.of(
                                CLEAN,
                                "\uFEFF" + CLEAN,
                                CLEAN.replace("\n", "\r\n"),
                                CLEAN.replace("\n", ""),
                                CLEAN.replace("\"3306\"", "3306").replace("\"true\"", "true"),
                                CLEAN.replace("\"shop\"", "\" shop \"").replace("port\"", "port \""),
                                CLEAN.replace("ü\"", "ü\", \"unset\": null, // a comment"),
                                CLEAN.replace("{\"name", "{\"type\": \"source\", \"tasks\": [], \"name"),
                                SETTINGS,
                                SETTINGS.replace("{", "{\"name\": \"shop\","))
                        .map(text -> text.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("asPeopleSaveThem")
    void readsEachFormAlike(byte[] content) throws IOException {
        ConnectorSpec read = ConnectorFiles.read(Files.write(folder.resolve("shop.json"), content));

        assertThat(read.kind()).isEqualTo(ConnectorKind.BINLOG_SOURCE);
        assertThat(read.settings())
                .isEqualTo(Map.of(
                        "name", "shop",
                        "connector.class", "MySqlSource",
                        "database.port", "3306",
                        "sweep.enabled", "true",
                        "database.password", "hunter2ü"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "3306",        | "3306"            | :4:3: Expected a comma
            "hunter2ü"     | hunter2           | This is not JSON
            "hunter2ü"     | "shop\\..*"       | :5:30: JSON needs each backslash twice
            sweep.enabled  | database.port     | Duplicate field 'database.port'
            }}             | }                 | The file ends early
            connector.class| class             | has no connector.class
            "shop"         | ""                | has an empty name
            "name"         | "tasks.max"       | has tasks.max beside config
            "database.port"| "name"            | names its connector both shop and 3306
            """)
    void saysWhereAFileIsBroken(String from, String to, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("shop.json"), CLEAN.replace(from, to));

        assertThatThrownBy(() -> ConnectorFiles.read(file))
                .isInstanceOf(CommandException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter");
    }

    @Test
    void damageIsReadOrRefusedAndNeverShowsTheSecret() throws IOException {
        Random random = new Random(9);
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            byte[] content = CLEAN.getBytes(UTF_8);
            for (int hits = random.nextInt(1, 4); hits > 0; hits--) {
                content[random.nextInt(content.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : "\"{}[],:\\ ".charAt(random.nextInt(9)));
            }
            try {
                ConnectorFiles.read(Files.write(folder.resolve("shop.json"), content));
            } catch (CommandException refusal) {
                assertThat(refusal).hasMessageContaining("shop.json").hasMessageNotContaining("unter");
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 999);
    }

    @Test
    void keepsObjectsAndOffsets() throws IOException {
        ConnectorSpec read = ConnectorFiles.read(Files.writeString(folder.resolve("a.json"), """
                {"config": {"connector.class": "x", "mapping.overrides": {"a": "keyword"}},
                 "initial_offsets": [{"partition": {"server": "main"}, "offset": {"pos": 4}}]}"""));

        assertThat(read.text("mapping.overrides")).isEqualTo("{\"a\":\"keyword\"}");
        assertThat(Json.write(read.initialOffsets()))
                .isEqualTo("[{\"partition\":{\"server\":\"main\"},\"offset\":{\"pos\":4}}]");
    }

    @Test
    void refusesTwoFilesForOneName() throws IOException {
        Files.writeString(folder.resolve("a.json"), CLEAN);
        Files.writeString(folder.resolve("notes.txt"), "not a connector");
        assertThat(ConnectorFiles.read(List.of(folder))).hasSize(1);

        Files.writeString(folder.resolve("b.json"), CLEAN);
        assertThatThrownBy(() -> ConnectorFiles.read(List.of(folder))).hasMessageContaining("both define shop");
    }

    @Test
    void fillsInSecretsAndLeavesTemplates() throws IOException {
        Path secrets = Files.writeString(folder.resolve("secrets.properties"), "password=a$1\\\\b\r\n");
        String template = "${table}:${row.at|HH:mm}";
        ConnectorSpec connector = new ConnectorSpec(
                "shop", Map.of("a", "${file:" + secrets + ":password}", "b", "<${env:PATH}>", "id", template));

        assertThat(connector.resolved())
                .containsEntry("a", "a$1\\b")
                .containsEntry("b", "<" + System.getenv("PATH") + ">")
                .containsEntry("id", template);
        for (String missing : List.of("${env:MILLRACE_UNSET}", "${file:" + secrets + ":other}", "${file:/no/file:a}")) {
            assertThatThrownBy(connector.with(Map.of("c", missing))::resolved)
                    .hasMessageStartingWith("shop: c is " + missing + ", which has no value");
        }
        assertThatThrownBy(connector.with(Map.of("c", "${vault:db:pw}"))::resolved)
                .hasMessageContaining("the provider 'vault'");
    }
}
