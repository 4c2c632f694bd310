package dev.millrace.cli.preview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.pipeline.ConnectorSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.tools.ToolProvider;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordPathTest {
    private static final ConnectorSpec SINK = new ConnectorSpec("sink", Map.of("topics", "t"));

    @Test
    void takesConvertersAndOtherPeoplesTransformsFromTheWorkersFile(@TempDir Path folder) throws IOException {
        compilePlugin(folder);
        Path properties =
                Files.writeString(folder.resolve("worker.properties"), """
                key.converter=org.apache.kafka.connect.storage.StringConverter\r
                value.converter = org.apache.kafka.connect.storage.StringConverter \r
                plugin.path=%s\r
                """.formatted(folder.resolve("plugins")));
        ConnectorSpec source =
                new ConnectorSpec("source", Map.of("transforms", " odd ", "transforms.odd.type", "acme.Odd"));
        try (RecordPath path = new RecordPath(source, SINK, new WorkerSetup(properties, List.of()))) {
            assertThat(Objects.requireNonNull(path.carry(record("t", 1))).value())
                    .isEqualTo("1");
            assertThat(path.carry(record("t", 2))).isNull();
            assertThat(path.carry(record("unread", 1))).isNull();
            assertThatThrownBy(() -> path.carry(record("t", -7)))
                    .hasMessage("the transform odd: IllegalStateException");
        }
    }

    @Test
    void guessesNoConverter() {
        assertThatThrownBy(() ->
                        new RecordPath(new ConnectorSpec("source", Map.of()), SINK, new WorkerSetup(null, List.of())))
                .hasMessageContaining("--worker-config");
    }

    private static SourceRecord record(String topic, int value) {
        return new SourceRecord(Map.of(), Map.of(), topic, Schema.INT32_SCHEMA, value);
    }

    private static void compilePlugin(Path folder) throws IOException {
        Path code = Files.writeString(folder.resolve("Odd.java"), """
                package acme;
                import org.apache.kafka.common.config.ConfigDef;
                import org.apache.kafka.connect.connector.ConnectRecord;
                import org.apache.kafka.connect.transforms.Transformation;
                public class Odd<R extends ConnectRecord<R>> implements Transformation<R> {
                    public R apply(R record) {
                        int value = (Integer) record.value();
                        if (value < 0) throw new IllegalStateException("the value " + value);
                        return value % 2 == 1 ? record : null;
                    }
                    public ConfigDef config() { return new ConfigDef(); }
                    public void configure(java.util.Map<String, ?> settings) {}
                    public void close() {}
                }
                """);
        Path classes = Files.createDirectories(folder.resolve("classes"));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), code.toString()))
                .isZero();
        Path jar = Files.createDirectories(folder.resolve("plugins")).resolve("acme.jar");
        assertThat(java.util.spi.ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), "."))
                .isZero();
    }
}
