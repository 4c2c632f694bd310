package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementFilesTest {
    private static final String SETTING = "documents.shops.sql";
    private static final String STATEMENT = "-- Café\nSELECT id\nFROM shop_${n}.orders;";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"shops.sql", " My Shops.SQL ", "sql/shops.sql", "sql\\shops.sql", "selection.sql"})
    void readsAFileBesideTheConnectors(String name) throws IOException {
        Path file = folder.resolve(name.strip().replace('\\', '/'));
        Files.createDirectories(file.getParent());
        Files.writeString(file, "\uFEFF" + STATEMENT.replace("\n", "\r\n") + "\r\n");
        connectorWith(name);

        assertThat(ConnectorFiles.read(List.of(folder))).singleElement().satisfies(read -> {
            assertThat(read.settings()).containsEntry(SETTING, STATEMENT);
            assertThat(read.resolved()).containsEntry(SETTING, STATEMENT);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM logs.sql",
                "select*from logs.sql",
                "-- a\nSELECT 1 -- was a.sql",
                "/* a */ SELECT 1 FROM a.sql"
            })
    void leavesAStatementThatEndsLikeAFile(String statement) throws IOException {
        assertThat(ConnectorFiles.read(connectorWith(statement)).settings()).containsEntry(SETTING, statement);
    }

    @Test
    void refusesAFileThatIsMissingEmptyTooLargeOrNotUtf8() throws IOException {
        Path connector = connectorWith("shops.sql");
        assertThatThrownBy(() -> ConnectorFiles.read(connector))
                .hasMessageContainingAll("shop.json", SETTING, "shops.sql", "no such file");

        List<Map.Entry<byte[], String>> faults = List.of(
                Map.entry(" \n".getBytes(UTF_8), "is empty"),
                Map.entry(STATEMENT.getBytes(ISO_8859_1), "Save it in UTF-8"),
                Map.entry(STATEMENT.getBytes(UTF_16), "Save it in UTF-8"),
                Map.entry("-".repeat((1 << 20) + 1).getBytes(UTF_8), "larger than 1 MB"));
        for (Map.Entry<byte[], String> fault : faults) {
            Files.write(folder.resolve("shops.sql"), fault.getKey());
            assertThatThrownBy(() -> ConnectorFiles.read(connector))
                    .isInstanceOf(CommandException.class)
                    .hasMessageContainingAll("shops.sql", fault.getValue());
        }
    }

    @Test
    void settingsFromConnectNameNoFile() throws IOException {
        String path = Files.writeString(folder.resolve("shops.sql"), STATEMENT).toString();
        Map<String, String> fetched =
                ConnectorFiles.settings(Json.MAPPER.createObjectNode().put(SETTING, path));

        assertThat(new ConnectorSpec("shop", fetched).resolved()).containsEntry(SETTING, path);
    }

    private Path connectorWith(String value) throws IOException {
        return Files.writeString(
                folder.resolve("shop.json"),
                Json.MAPPER.writeValueAsString(Map.of("connector.class", "MySqlSource", SETTING, value)));
    }
}
