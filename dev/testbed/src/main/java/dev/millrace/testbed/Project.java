package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The checkout that holds the working directory: its packaged plugin and its examples. */
public final class Project {
    private Project() {}

    public static Path root() {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .filter(folder -> Files.isDirectory(folder.resolve(".mvn")))
                .findFirst()
                .orElseThrow(() -> new TestbedException("Run this from inside a checkout of Millrace"));
    }

    public static Path plugins() {
        Path plugins = root().resolve("target/plugins");
        if (!Files.isDirectory(plugins)) {
            throw new TestbedException(plugins + " is missing: run mvn package in " + root());
        }
        return plugins;
    }

    /** The plugin's zip. For integration tests, which the build tells the version. */
    public static Path pluginZip() {
        return root().resolve("target/millrace-kafka-connect-" + System.getProperty("millrace.version") + ".zip");
    }

    /** Unpacks it as a user would, and gives the folder back as an entry for {@code plugin.path}. */
    public static Path unpackPlugin(Path folder) {
        new Command(Machine.JAVA_HOME.resolve("bin/jar"), "xf", pluginZip())
                .in(folder)
                .run();
        return folder;
    }

    /** The example source, reading the tables that match {@code tables} into topics under {@code prefix}. */
    public static Map<String, String> exampleSource(Database database, String prefix, String tables) {
        return reading(example("mysql-source.json"), database, prefix, tables);
    }

    /** The same for the polling source. */
    public static Map<String, String> examplePollingSource(Database database, String prefix, String tables) {
        return reading(example("mysql-polling-source.json"), database, prefix, tables);
    }

    /** The example Elasticsearch source, reading these indices into topics under {@code prefix}. */
    public static Map<String, String> exampleSearchSource(Search search, String prefix, String indices) {
        Map<String, String> settings = example("elasticsearch-source.json");
        settings.putAll(Map.of("connection.url", search.url(), "topic.prefix", prefix, "indices", indices));
        return settings;
    }

    private static Map<String, String> reading(
            Map<String, String> settings, Database database, String prefix, String tables) {
        settings.putAll(login(database));
        settings.putAll(Map.of("topic.prefix", prefix, "table.include.list", tables));
        return settings;
    }

    /** The settings by which a source reaches this server. */
    public static Map<String, String> login(Database database) {
        return Map.of(
                "database.hostname",
                database.host(),
                "database.port",
                String.valueOf(database.port()),
                "database.user",
                Database.USER,
                "database.password",
                Database.PASSWORD);
    }

    /** The example sink, writing the topics that match {@code topics}. */
    public static Map<String, String> exampleSink(Search search, String topics) {
        Map<String, String> settings = example("elasticsearch-sink.json");
        settings.putAll(Map.of("connection.url", search.url(), "topics.regex", topics));
        return settings;
    }

    /** A text file that lies beside {@code owner} on the class path. */
    public static String resource(Class<?> owner, String name) {
        return attempt("read " + name, () -> {
            try (InputStream text = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
                return new String(text.readAllBytes(), StandardCharsets.UTF_8);
            }
        });
    }

    /** The settings in a file of {@code examples/}, with the text of each {@code .sql} file that they name. */
    public static Map<String, String> example(String name) {
        Path file = root().resolve("examples").resolve(name);
        Map<String, String> settings = new LinkedHashMap<>();
        Json.parse(attempt("read " + file, () -> Files.readString(file)))
                .path("config")
                .forEachEntry((key, value) -> settings.put(key, value.asText()));
        if (!settings.containsKey("value.converter")) {
            // The command would fill these in, and its tests hold them equal to those of the complete examples.
            example(settings.containsKey("connection.url") ? "elasticsearch-sink.json" : "mysql-source.json")
                    .entrySet()
                    .stream()
                    .filter(setting -> setting.getKey().matches(".*\\.(converter|(override|creation)\\..*)"))
                    .forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
        }
        settings.replaceAll((key, value) -> value.endsWith(".sql")
                ? attempt("read " + value, () -> Files.readString(file.resolveSibling(value)))
                : value);
        return settings;
    }
}
