package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Project;
import dev.millrace.testbed.SettingsReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkSettingsTest {
    @Test
    void theReferenceIsCurrent() throws IOException {
        String page = "# Settings of the sink\n\n[The sink](../sink.md) explains them, with examples.\n\n"
                + SettingsReference.markdown(SinkSettings.definition());
        Path generated = Files.writeString(Path.of("target", "sink.md"), page);
        assertThat(Project.root().resolve("docs/settings/sink.md"))
                .as("copy %s here", generated.toAbsolutePath())
                .hasContent(page);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            index                   ; orders,archive   ; use targets
            index                   ; ${row.tenant}    ; Start the name with text
            index                   ; a-${row.at|bbb}  ; not a date pattern
            id                      ; ${tabel}:${key}  ; not a variable
            id                      ; ${table}         ; share one id
            routing                 ; ${row.a          ; not closed
            mapping.overrides       ; a:keyword        ; JSON object
            canal.timezone          ; Mars             ; Asia/Shanghai
            write.method            ; merge            ; upsert
            batch.size              ; 0                ; at least 1
            targets.typo.index      ; a                ; list the target
            connection.url          ; search:9200      ; http://host:port
            """)
    void namesTheSettingAndTheRemedy(String name, String value, String remedy) {
        assertThat(problems(Map.of(name, value)))
                .containsOnlyKeys(name)
                .asString()
                .contains(remedy);
    }

    @Test
    void reportsAllProblemsAtOnce() {
        assertThat(problems(Map.of(
                        "targets", "a, b",
                        "targets.a.tables", "(",
                        "targets.b.index", "*",
                        "join.parent", "${row.p}",
                        "linger.ms", "soon")))
                .containsOnlyKeys("targets.a.tables", "targets.b.tables", "targets.b.index", "join.field", "linger.ms");
    }

    @Test
    void takesSettingsAsPeopleTypeThem() {
        assertThat(problems(Map.of(
                        "index", " Orders-${ Table }\r\n",
                        "id", " ",
                        "keep.deleted", " TRUE ",
                        "behavior.on.null.values", " Delete ",
                        "write.method", "INSERT",
                        "canal.timezone", " asia/shanghai")))
                .isEmpty();
    }

    private static Map<String, List<String>> problems(Map<String, String> more) {
        Map<String, String> given = new HashMap<>(Map.of("connection.url", "http://localhost:9200"));
        given.putAll(more);
        return SinkSettings.parse(given).problems().toConfig().configValues().stream()
                .filter(value -> !value.errorMessages().isEmpty())
                .collect(Collectors.toMap(ConfigValue::name, ConfigValue::errorMessages));
    }
}
