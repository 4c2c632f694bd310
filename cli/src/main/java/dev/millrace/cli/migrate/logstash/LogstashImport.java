package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.cli.migrate.model.ImportFiles;
import dev.millrace.cli.migrate.model.ImportReport;
import dev.millrace.cli.migrate.model.ImportRequest;
import dev.millrace.transforms.compat.FieldReference;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Turns Logstash pipelines into polling sources and sinks. */
public final class LogstashImport {
    private static final int MAX_PLUGINS = 2_000;
    private static final List<String> RUNTIME_SETTINGS = List.of(
            "pipeline.",
            "queue.",
            "path.queue",
            "dead_letter_queue.",
            "path.dead_letter_queue",
            "config.reload.",
            "config.debug");

    private final ImportRequest request;
    private final ImportReport report;
    private final LogstashVariables variables;
    private final List<InputPipeline> flows = new ArrayList<>();
    private final List<ConfigSection> plugins = new ArrayList<>();
    private final Set<String> prefixes = new HashSet<>();

    public LogstashImport(ImportRequest request, ImportReport report) {
        this.request = request;
        this.report = report;
        variables = new LogstashVariables(request.environment(), report);
    }

    /** Of a file, or of all files in a folder. */
    public List<ConnectorDraft> ofPipeline() {
        Path path = request.file();
        add(
                request.nameOr("logstash"),
                parse(Files.isDirectory(path) ? files(path, "*") : List.of(path), request.escapes()));
        return connectors();
    }

    public List<ConnectorDraft> ofPipelinesFile() {
        for (ConfigNode entry : YamlFile.read(request.file()).list()) {
            if (!(entry instanceof ConfigNode.Table)) {
                throw entry.spot().failure("Expected a list of pipelines, each with pipeline.id and path.config.");
            }
            Map<String, ConfigNode> settings = new LinkedHashMap<>();
            flatten("", entry, settings);
            ConfigSection pipeline = report.open("", entry.spot(), settings, variables);
            String id = ConnectorDraft.legalName(pipeline.text("pipeline.id").orElse("main"));
            add(request.name() == null ? id : request.name() + "-" + id, parse(pipeline));
            settings.keySet().stream()
                    .filter(key -> !key.equals("pipeline.id")
                            && RUNTIME_SETTINGS.stream().anyMatch(key::startsWith))
                    .forEach(key -> pipeline.note(NOT_NEEDED, "It concerns only how Logstash runs.", key));
        }
        return connectors();
    }

    private static void flatten(String path, ConfigNode node, Map<String, ConfigNode> settings) {
        if (node instanceof ConfigNode.Table) {
            node.table().forEach((name, value) -> flatten(path.isEmpty() ? name : path + "." + name, value, settings));
        } else if (settings.put(path, node) != null) {
            throw node.spot().failure(path + " is set twice. Keep one.");
        }
    }

    private PipelineSyntax parse(ConfigSection pipeline) {
        boolean escapes = pipeline.flag("config.support_escapes", request.escapes());
        ConfigNode inline = pipeline.takeRaw("config.string").orElse(null);
        if (inline != null) {
            PipelineSyntax syntax = new PipelineSyntax();
            String name =
                    request.file() + " (config.string of line " + inline.spot().line() + ")";
            new LogstashParser(new LogstashScanner(name, inline.text()), report, variables, escapes).addTo(syntax);
            return syntax;
        }
        ConfigNode path = pipeline.require("path.config");
        String text = path.text().replace('\\', '/');
        int slash = text.lastIndexOf('/');
        String last = text.substring(slash + 1);
        if (!last.matches(".*[*?{\\[].*")) {
            Path found = ImportFiles.require(text, request.file(), path.spot());
            return parse(Files.isDirectory(found) ? files(found, "*") : List.of(found), escapes);
        }
        return parse(
                files(
                        ImportFiles.require(
                                slash < 0 ? "." : text.substring(0, slash + 1), request.file(), path.spot()),
                        last),
                escapes);
    }

    private PipelineSyntax parse(List<Path> files, boolean escapes) {
        PipelineSyntax syntax = new PipelineSyntax();
        for (Path file : files) {
            new LogstashParser(new LogstashScanner(file.toString(), ImportFiles.read(file)), report, variables, escapes)
                    .addTo(syntax);
        }
        return syntax;
    }

    /** In the order of their names, less hidden files and editors' backups. */
    private static List<Path> files(Path folder, String glob) {
        Set<Path> files = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(files::add);
        } catch (IOException e) {
            throw new CommandException("Cannot list " + folder + ": " + CommandException.describe(e), e);
        }
        files.removeIf(file ->
                !Files.isRegularFile(file) || String.valueOf(file.getFileName()).matches("\\..*|.*~"));
        if (files.isEmpty()) {
            throw new CommandException(folder + " has no file that matches " + glob + ".");
        }
        return List.copyOf(files);
    }

    private void add(String name, PipelineSyntax syntax) {
        List<ConfigSection> inputs = PipelineSyntax.plugins(syntax.inputs());
        plugins.addAll(inputs);
        plugins.addAll(PipelineSyntax.plugins(syntax.filters()));
        plugins.addAll(PipelineSyntax.plugins(syntax.outputs()));
        if (plugins.size() > MAX_PLUGINS) {
            throw plugins.get(MAX_PLUGINS).spot().failure("Import reads at most " + MAX_PLUGINS + " plugins.");
        }
        syntax.inputs().stream()
                .filter(PipelineSyntax.Branch.class::isInstance)
                .findFirst()
                .ifPresent(branch -> {
                    throw ((PipelineSyntax.Branch) branch).spot().failure("An input section takes no conditions.");
                });
        Set<FieldReference> marks = marks(inputs);
        for (ConfigSection options : inputs) {
            try {
                switch (options.name()) {
                    case "jdbc" -> {
                        JdbcInput input = new JdbcInput(options, request, variables);
                        EditScript script = input.newEvent(marks);
                        new FilterTranslator(variables, request.zone()).addTo(script, syntax.filters());
                        flows.add(new InputPipeline(
                                unique(name + "-" + input.label()), input, script, variables, syntax.outputs()));
                    }
                    case "stdin" -> options.dismiss(NOT_NEEDED, "Millrace reads no console.");
                    default -> throw new NotImportableException("Only jdbc inputs are imported.");
                }
            } catch (IllegalArgumentException e) {
                options.dismiss(NOT_CARRIED, String.valueOf(e.getMessage()));
            }
        }
    }

    /** The fields that any input adds. In the events of the others they are taken to be missing, and not columns. */
    private static Set<FieldReference> marks(List<ConfigSection> inputs) {
        Set<FieldReference> marks = new HashSet<>();
        for (ConfigSection input : inputs) {
            List<String> names = new ArrayList<>(input.takeRaw("add_field")
                    .map(ConfigNode::table)
                    .orElse(Map.of())
                    .keySet());
            List.of("type", "tags").stream().filter(input::has).forEach(names::add);
            names.forEach(
                    name -> FilterTranslator.attempt(input, "add_field", () -> marks.add(EditScript.field(name))));
        }
        return marks;
    }

    /** In any letter case, as file names may be. */
    private String unique(String prefix) {
        String free = prefix;
        for (int n = 2; !prefixes.add(free.toLowerCase(Locale.ROOT)); n++) {
            free = prefix + "-" + n;
        }
        return free;
    }

    private List<ConnectorDraft> connectors() {
        List<ConnectorDraft> connectors =
                flows.stream().flatMap(flow -> flow.connectors(flows).stream()).toList();
        plugins.stream()
                .filter(plugin -> !plugin.wasRead())
                .forEach(plugin -> plugin.dismiss(NOT_CARRIED, "No row of an imported input reaches it."));
        return connectors;
    }
}
