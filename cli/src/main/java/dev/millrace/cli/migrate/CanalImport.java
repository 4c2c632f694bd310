package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.TextFile;
import dev.millrace.source.MySqlSourceConnector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a Canal adapter's mappings into SELECT documents: a source for each database, and a sink for each cluster. */
final class CanalImport {
    private static final int MAX_MAPPINGS = 2_000;
    private static final String APPLICATION = "application.{yml,yaml}";
    private static final Pattern MAPPING = Pattern.compile("(?im)^[\"']?es[-_]?mapping\\b");

    private final ImportRequest request;
    private final EnvironmentVariables variables;
    private final CanalApplication application;
    private final List<CanalMapping> mappings;
    private final Set<CanalOutput> outputsInUse = new HashSet<>();
    private final Set<String> names = new HashSet<>();

    CanalImport(ImportRequest request, ImportReport report) {
        if (request.resume()) {
            throw new CommandException(
                    "Canal's adapter saves no position. Leave out --resume, or see \"From Canal\" in docs/migrating.md.");
        }
        this.request = request;
        variables = new EnvironmentVariables(request.environment(), report);
        application = CanalApplication.read(applicationFile(request.file()), variables);
        mappings = mappingFiles().stream()
                .map(file -> CanalMapping.read(file, variables))
                .toList();
    }

    List<ConnectorDraft> connectors() {
        Map<String, Map<CanalMapping, CanalId>> byDataSource = new LinkedHashMap<>();
        for (CanalMapping mapping : mappings) {
            mapping.section().translate(() -> {
                CanalId id = idOfRunning(mapping);
                byDataSource
                        .computeIfAbsent(mapping.dataSourceKey(), unused -> new LinkedHashMap<>())
                        .put(mapping, id);
            });
        }
        List<ConnectorDraft> connectors = new ArrayList<>();
        application.dataSources().forEach((key, section) -> {
            Map<CanalMapping, CanalId> own = byDataSource.get(key);
            String prefix = request.nameOr("canal")
                    + (application.dataSources().size() == 1 ? "" : "-" + ConnectorDraft.legalName(key));
            if (own == null) {
                section.dismissAsNotNeeded("No imported mapping reads it.");
            } else {
                section.translate(
                        () -> connectors.addAll(pipeline(ConnectorDraft.uniqueName(prefix, names), section, own)));
            }
        });
        application.outputs().stream()
                .filter(output -> !outputsInUse.contains(output))
                .forEach(output -> output.section().dismissAsNotNeeded("No imported mapping writes to it."));
        return connectors;
    }

    private CanalId idOfRunning(CanalMapping mapping) {
        // All of these are read first, so that none is reported as unknown.
        String route = String.join(
                ", ",
                "destination '" + mapping.destination() + "'",
                "groupId '" + mapping.group() + "'",
                "outerAdapterKey '" + mapping.adapterKey() + "'");
        if (!application.dataSources().containsKey(mapping.dataSourceKey())) {
            throw new NotImportableException(
                    application.file() + " has no " + mapping.dataSourceKey() + " among its srcDataSources.");
        } else if (application.outputs().stream().noneMatch(output -> output.runs(mapping))) {
            throw new NotImportableException("No Elasticsearch adapter in " + application.file() + " fits its folder, "
                    + route + ", so Canal does not run it.");
        }
        return mapping.id();
    }

    private List<ConnectorDraft> pipeline(String prefix, ConfigSection dataSource, Map<CanalMapping, CanalId> own) {
        JdbcUrl url = JdbcUrl.of(dataSource, "url", variables.report());
        if (url.database().isEmpty()) {
            throw dataSource.require("url").failure("Canal takes the database from this URL, which names none.");
        }
        ConnectorDraft source = source(prefix, dataSource, url);
        Map<CanalMapping, String> documents = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        own.forEach((mapping, id) -> {
            String document = ConnectorDraft.uniqueName(mapping.name(), taken);
            source.document(document, url.database(), id.sql(), id.key());
            documents.put(mapping, document);
        });

        List<ConnectorDraft> connectors = new ArrayList<>(List.of(source));
        for (CanalOutput output : application.outputs()) {
            Map<CanalMapping, String> written = new LinkedHashMap<>(documents);
            written.keySet().removeIf(mapping -> !output.runs(mapping));
            if (!written.isEmpty()) {
                ConnectorDraft sink = ConnectorDraft.sink(ConnectorDraft.uniqueName(prefix + "-sink", names), prefix)
                        .set("topics.regex", prefix + "\\.(" + String.join("|", written.values()) + ")");
                output.setOn(sink);
                written.forEach((mapping, document) ->
                        mapping.setOn(sink, document, Objects.requireNonNull(own.get(mapping)), mappings));
                outputsInUse.add(output);
                connectors.add(sink);
            }
        }
        return connectors;
    }

    private ConnectorDraft source(String prefix, ConfigSection section, JdbcUrl url) {
        ConnectorDraft source = ConnectorDraft.source(prefix, new MySqlSourceConnector());
        url.setOn(source);
        source.set("database.user", section.require("username").text());
        source.setIfPresent("database.password", variables.secret(section, "password"));
        source.set(
                "datetime.timezone",
                request.datetimeZone(url.zone(), section, "Canal").getId());
        source.set("tinyint1.as.boolean", false);
        section.addStandardNotes("canal-data-source");
        return source;
    }

    /** Finds application.yml in the folder of the given file, or one folder up. */
    private static Path applicationFile(Path given) {
        if (Files.isRegularFile(given) && !isMapping(given)) {
            return given;
        }
        Path folder = Files.isDirectory(given) ? given : given.resolveSibling(".");
        return Stream.of(folder, folder.resolve(".."))
                .flatMap(place -> ImportFiles.list(place, APPLICATION).stream())
                .findFirst()
                .map(Path::normalize)
                .orElseThrow(() -> new CommandException("The database and the cluster of " + given
                        + " are in the adapter's application.yml. Put a copy of that beside it, or one folder up."));
    }

    /** Those that were given, or else those in the folders of the application's adapters. */
    private List<Path> mappingFiles() {
        Path given = request.file();
        List<Path> files = Files.isDirectory(given)
                ? mappingsIn(given)
                : Stream.of(given).filter(CanalImport::isMapping).toList();
        if (files.isEmpty()) {
            files = application.outputs().stream()
                    .map(output -> application.file().resolveSibling(output.name()))
                    .distinct()
                    .filter(Files::isDirectory)
                    .flatMap(folder -> mappingsIn(folder).stream())
                    .toList();
        }
        if (files.isEmpty() || files.size() > MAX_MAPPINGS) {
            throw new FilePosition(application.file().toString(), 1, 1)
                    .failure(
                            "The file needs an outer adapter such as es7, and beside it a folder of that name with 1 to "
                                    + MAX_MAPPINGS + " mapping files.");
        }
        return files;
    }

    private static List<Path> mappingsIn(Path folder) {
        return ImportFiles.list(folder, "*.yml").stream()
                .filter(file -> !String.valueOf(file.getFileName()).matches("(application|bootstrap)(-\\w+)?\\.yml"))
                // Canal passes over a file that has only comments.
                .filter(file -> TextFile.read(file).lines().anyMatch(line -> !line.matches("\\s*(#.*)?")))
                .toList();
    }

    private static boolean isMapping(Path file) {
        return MAPPING.matcher(TextFile.read(file)).find();
    }
}
