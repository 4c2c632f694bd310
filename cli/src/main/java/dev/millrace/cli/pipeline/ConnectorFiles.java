package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads connector files: bodies for {@code POST /connectors}, or the settings alone. */
public final class ConnectorFiles {
    /** Where {@code init} and {@code import} write, and where the other commands look if they are given no file. */
    public static final String FOLDER = "connectors";

    private static final String OFFSETS = "initial_offsets";

    private ConnectorFiles() {}

    /** Returns the paths, or the usual folder if there are none. */
    public static List<Path> orUsualFolder(List<Path> paths) {
        if (paths.isEmpty() && !Files.isDirectory(Path.of(FOLDER))) {
            throw new CommandException("There is no folder " + FOLDER
                    + " here. Name your connector files, or write some with millrace init.");
        }
        return paths.isEmpty() ? List.of(Path.of(FOLDER)) : paths;
    }

    /** Reads the files, and fills in the {@link ConnectorDefaults}. */
    public static List<ConnectorSpec> read(List<Path> paths) {
        return ConnectorDefaults.fill(readAsWritten(paths));
    }

    /** A folder stands for its {@code *.json} files. */
    public static List<ConnectorSpec> readAsWritten(List<Path> paths) {
        List<ConnectorSpec> definitions = new ArrayList<>();
        Map<String, Path> origins = new HashMap<>();
        for (Path file :
                paths.stream().flatMap(ConnectorFiles::expand).distinct().toList()) {
            ConnectorSpec spec = read(file);
            Path other = origins.put(spec.name(), file);
            if (other != null) {
                throw new CommandException(other + " and " + file + " both define " + spec + ". Rename one connector.");
            }
            definitions.add(spec);
        }
        return definitions;
    }

    /** A connector without a name takes its file's. */
    static ConnectorSpec read(Path file) {
        JsonNode content = JsonFile.read(file);
        boolean wrapped = content.path("config").isObject();
        Map<String, String> settings = settings(wrapped ? content.path("config") : content);
        settings.remove(OFFSETS);
        settings.replaceAll((setting, value) -> StatementFiles.resolve(file, setting, value));
        if (settings.getOrDefault(ConnectorSpec.CLASS, "").isBlank()) {
            throw new CommandException(file + " has no " + ConnectorSpec.CLASS + ", so it is not a connector's file.");
        }
        String inner = settings.getOrDefault("name", "").strip();
        String name = content.hasNonNull("name") ? content.path("name").asText().strip() : inner;
        if (name.isEmpty() && (content.has("name") || settings.containsKey("name"))) {
            throw new CommandException(file + " has an empty name. Fill it in, or remove it to use the file's.");
        } else if (!inner.isEmpty() && !inner.equals(name)) {
            throw new CommandException(
                    file + " names its connector both " + name + " and " + inner + ". Keep one name.");
        }
        if (wrapped) {
            content.fieldNames().forEachRemaining(field -> {
                // Connect's own answer for a connector has these too.
                if (!List.of("name", "config", OFFSETS, "tasks", "type").contains(field)) {
                    throw new CommandException(
                            file + " has " + field + " beside config. Move it into config, or remove it.");
                }
            });
        }
        String fileName = String.valueOf(file.getFileName()).replaceFirst("(?i)\\.json$", "");
        List<ConnectClient.Offset> offsets = offsets(file, content.path(OFFSETS));
        ConnectorSpec connector =
                new ConnectorSpec(name.isEmpty() ? fileName : name, settings, offsets, Optional.empty());
        return connector.with(declinedDefaults(connector, wrapped ? content.path("config") : content));
    }

    /** A null declines a default. It becomes an empty value, which lasts until the defaults are filled in. */
    private static Map<String, String> declinedDefaults(ConnectorSpec connector, JsonNode config) {
        return ConnectorDefaults.of(connector).keySet().stream()
                .filter(setting -> config.path(setting).isNull())
                .collect(Collectors.toMap(setting -> setting, setting -> ""));
    }

    private static List<ConnectClient.Offset> offsets(Path file, JsonNode list) {
        List<ConnectClient.Offset> offsets = new ArrayList<>();
        boolean valid = list.isArray() || list.isMissingNode();
        for (JsonNode one : list) {
            valid &= one.path("partition").isObject() && one.path("offset").isObject();
            offsets.add(new ConnectClient.Offset(one.path("partition"), one.path("offset")));
        }
        if (!valid) {
            throw new CommandException(
                    file + ": " + OFFSETS + " must be a list of objects with a partition and an offset.");
        }
        return offsets;
    }

    /** Reads settings. A number or a boolean stands for its text, a container for its JSON, and null for no setting. */
    static Map<String, String> settings(JsonNode config) {
        Map<String, String> settings = new LinkedHashMap<>();
        config.forEachEntry((name, value) -> {
            if (!value.isNull()) {
                settings.put(name.strip(), value.isContainerNode() ? value.toString() : value.asText());
            }
        });
        return settings;
    }

    private static Stream<Path> expand(Path path) {
        if (!Files.isDirectory(path)) {
            return Stream.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> files = entries.filter(
                            file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.json"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new CommandException(path + " has no *.json file.");
            }
            return files.stream();
        } catch (IOException e) {
            throw new CommandException("Cannot list " + path + ": " + CommandException.describe(e), e);
        }
    }
}
