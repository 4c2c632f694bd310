package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.JsonFile;
import dev.millrace.cli.pipeline.NewFiles;
import dev.millrace.cli.pipeline.TextFile;
import dev.millrace.core.Json;
import dev.millrace.sink.api.SinkContract;
import dev.millrace.source.MySqlSourceConnector;
import dev.millrace.source.api.SurveyedTable;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** The files of a new pipeline: a source, a sink, each document's statement, and the secrets. */
final class PipelineFiles {
    private static final List<String> SECRETS =
            List.of("database.password", "connection.password", "connection.api.key");
    private static final String SECRETS_ENDING = "-secrets.properties";

    private final Path folder;
    private final String name;
    private final String database;
    private final Map<String, String> documents = new HashMap<>();
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Properties secrets = new Properties();

    /** {@code name} begins the names of the connectors, the topics and the indices. */
    PipelineFiles(
            Path folder, String name, MySqlOptions.Database database, Map<String, String> search, TableChoice choice) {
        this.folder = folder;
        this.name = name;
        this.database = database.name();
        Map<String, String> source = begin(MySqlSourceConnector.class, database.settings());
        source.put("topic.prefix", name);
        capture(choice, source);
        Map<String, String> sink = begin(SinkContract.CONNECTOR, search);
        sink.put("topics.regex", name + "\\..*");
        sink.put("index", name + ".${table}");
        // Each index then begins behind an alias, so that no rebuild deletes one that is being searched.
        sink.put("index.settings", "{}");
        sink.put(ConnectorSpec.TOLERANCE, "all");
        sink.put(SinkContract.DEAD_LETTER_TOPIC, name + "-rejected");
        add(name + "-source", source);
        add(name + "-sink", sink);
    }

    /** The name under which the source knows a chosen table, or the document of which it is the root. */
    String nameOf(SurveyedTable table) {
        return documents.getOrDefault(table.name(), database + "." + table.name());
    }

    boolean existsInPart() {
        return texts.keySet().stream().map(folder::resolve).anyMatch(Files::exists);
    }

    /** Returns the files, among which the source's comes before the sink's. */
    List<Path> write(boolean replace) throws IOException {
        if (secrets.isEmpty()) {
            return NewFiles.write(folder, texts, replace);
        }
        StringWriter text = new StringWriter();
        secrets.store(text, "Keep this file out of version control.");
        texts.put(name + SECRETS_ENDING, text.toString());
        List<Path> files = NewFiles.write(folder, texts, replace);
        Path ignored = folder.resolve(".gitignore");
        boolean isNew = !Files.exists(ignored);
        if (isNew || TextFile.read(ignored).lines().noneMatch(("*" + SECRETS_ENDING)::equals)) {
            Files.writeString(
                    ignored,
                    (isNew ? "*" : "\n*") + SECRETS_ENDING + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
        return files;
    }

    /** The tables are listed by name, so that one which is created later cannot bring its secrets along unseen. */
    private void capture(TableChoice choice, Map<String, String> source) {
        String prefix = Names.pattern(List.of(database)) + "\\.";
        List<String> tables = choice.tables().stream().map(SurveyedTable::name).toList();
        if (!tables.isEmpty()) {
            source.put("table.include.list", prefix + Names.pattern(tables));
        }
        choice.hiddenColumns()
                .forEach((table, columns) -> source.merge(
                        "column.exclude.list",
                        prefix + Names.pattern(List.of(table)) + "\\." + Names.pattern(columns),
                        (earlier, last) -> earlier + ", " + last));
        Set<String> taken = new HashSet<>();
        tables.forEach(table -> Names.unique(table, taken));
        choice.documents().forEach((root, sql) -> {
            String legal = root.name().replaceAll("\\W+", "_").replaceAll("^_+|_+$", "");
            String document = Names.unique(legal.isEmpty() ? "document" : legal, taken);
            documents.put(root.name(), document);
            String file = name + "-" + document + ".sql";
            source.merge("documents", document, (earlier, last) -> earlier + ", " + last);
            source.put("documents." + document + ".database", database);
            source.put("documents." + document + ".sql", file);
            texts.put(
                    file,
                    "-- Drafted from the foreign keys. Keep what you search or show, and rename as you like.\n" + sql);
        });
    }

    private Map<String, String> begin(Class<?> connector, Map<String, String> login) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put(ConnectorSpec.CLASS, connector.getName());
        login.forEach((setting, value) -> {
            if (!value.isEmpty()) {
                settings.put(setting, SECRETS.contains(setting) ? placeholder(setting, value) : value);
            }
        });
        return settings;
    }

    /** The path is absolute, since the other commands fill the placeholder in from any working directory. */
    private String placeholder(String setting, String secret) {
        String file = folder.resolve(name + SECRETS_ENDING)
                .toAbsolutePath()
                .normalize()
                .toString();
        if (file.matches("(?s).*[:}].*")) {
            throw new CommandException(
                    "A placeholder cannot name " + file + ", which has a colon or a brace. Give another --out.");
        }
        secrets.setProperty(setting, secret);
        return "${file:" + file + ":" + setting + "}";
    }

    private void add(String connector, Map<String, String> settings) {
        texts.put(
                connector + ".json",
                JsonFile.format(
                        Json.MAPPER.createObjectNode().put("name", connector).putPOJO("config", settings)));
    }
}
