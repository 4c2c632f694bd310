package dev.millrace.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** One run of {@code millrace import}, and the files that it wrote by their connectors' names. */
record Imported(Cli run, Map<String, JsonNode> files) {
    private static final Path SAMPLES = Path.of("src", "test", "resources", "migrate");

    /** Copies a folder of samples, with each file's text changed. */
    static Path sample(String name, Path to, UnaryOperator<String> change) throws IOException {
        try (Stream<Path> files = Files.walk(SAMPLES.resolve(name))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(SAMPLES.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.writeString(copy, change.apply(Files.readString(file)));
            }
        }
        return to.resolve(name);
    }

    static Imported ofText(Path folder, String name, String text, Object... options) {
        try {
            return of(Files.write(folder.resolve(name), text.getBytes(UTF_8)), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Imported of(Path file, Object... options) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of("import", file, "--json", "--force", "--timezone=UTC"));
        arguments.addAll(List.of("--out", file.resolveSibling("out")));
        arguments.addAll(List.of(options));
        Cli run = Cli.run(arguments.toArray());
        Map<String, JsonNode> files = new TreeMap<>();
        if (run.status() != 2) {
            for (JsonNode written : run.json().required("files")) {
                JsonNode body = Json.MAPPER.readTree(Files.readString(Path.of(written.asText())));
                files.put(body.required("name").asText(), body);
            }
        }
        return new Imported(run, files);
    }

    Map<String, String> settings(String connector) {
        assertThat(files).as("of %s", run).containsKey(connector);
        Map<String, String> settings = new TreeMap<>();
        files.get(connector).required("config").forEachEntry((name, value) -> settings.put(name, value.asText()));
        return settings;
    }

    /** Each as its setting and its text. */
    List<String> notes(String sort) {
        return run.json()
                .required("notes")
                .valueStream()
                .filter(note -> note.required("sort").asText().equals(sort))
                .map(note -> note.required("setting").asText() + ": "
                        + note.required("text").asText())
                .toList();
    }

    /** Asks each connector and transform, as far as that needs no server. */
    Imported assertValid() {
        for (String name : files.keySet()) {
            Map<String, String> settings = settings(name);
            Connector connector = create(settings.get("connector.class"), Connector.class);
            assertThat(connector.config().validate(settings))
                    .flatMap(ConfigValue::errorMessages)
                    .isEmpty();
            transforms(name);
        }
        return this;
    }

    /** What the sink's transforms make of a record. */
    SinkRecord through(String sink, SinkRecord record) {
        SinkRecord result = record;
        for (Transformation<SinkRecord> transform : transforms(sink)) {
            result = transform.apply(result);
        }
        return result;
    }

    @SuppressWarnings("unchecked")
    private List<Transformation<SinkRecord>> transforms(String connector) {
        Map<String, String> settings = settings(connector);
        List<Transformation<SinkRecord>> transforms = new ArrayList<>();
        for (String alias :
                settings.containsKey("transforms") ? settings.get("transforms").split(",", -1) : new String[0]) {
            Map<String, String> own = Utils.entriesWithPrefix(settings, "transforms." + alias + ".");
            Transformation<SinkRecord> transform = create(own.remove("type"), Transformation.class);
            assertThat(transform.config().names()).containsAll(own.keySet());
            transform.configure(own);
            transforms.add(transform);
        }
        return transforms;
    }

    private static <T> T create(String name, Class<T> type) {
        try {
            return type.cast(Class.forName(name).getConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
