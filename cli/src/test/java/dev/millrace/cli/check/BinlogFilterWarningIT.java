package dev.millrace.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.Cli;
import dev.millrace.core.Json;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinlogFilterWarningIT {
    @Test
    void warnsOfAFilterThatKeepsTheCapturedDatabase(@TempDir Path folder) throws IOException {
        try (Database database = Database.start(Database.Kind.selected(), "--binlog-do-db=shop")) {
            database.run("CREATE DATABASE shop; CREATE TABLE shop.t (id INT PRIMARY KEY)");
            Path file = folder.resolve("source.json");
            Json.MAPPER.writeValue(
                    file.toFile(), Map.of("name", "s", "config", Project.exampleSource(database, "p", "shop\\..*")));

            assertThat(Cli.run("check", file).expect(1).out())
                    .contains("warning: s: ", "binlog-do-db=shop", "TRUNCATE")
                    .hasLineCount(1);
        }
    }
}
