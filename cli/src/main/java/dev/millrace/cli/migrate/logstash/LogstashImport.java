package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.Report.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.Report.Sort.NOT_NEEDED;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.migrate.model.Connector;
import dev.millrace.cli.migrate.model.Node;
import dev.millrace.cli.migrate.model.Options;
import dev.millrace.cli.migrate.model.Report;
import dev.millrace.cli.migrate.model.Request;
import dev.millrace.cli.migrate.model.TextFiles;
import dev.millrace.transforms.Reference;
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

    private final Request request;
    private final Report report;
    private final Variables variables;
    private final List<Flow> flows = new ArrayList<>();
    private final List<Options> plugins = new ArrayList<>();
    private final Set<String> prefixes = new HashSet<>();

    public LogstashImport(Request request, Report report) {
        this.request = request;
        this.report = report;
        variables = new Variables(request.environment(), report);
    }

    /** Of a file, or of all files in a folder. */
    public List<Connector> ofPipeline() {
        Path path = request.file();
        add(
                request.nameOr("logstash"),
                parse(Files.isDirectory(path) ? files(path, "*") : List.of(path), request.escapes()));
        return connectors();
    }

    public List<Connector> ofPipelinesFile() {
        for (Node entry : YamlFile.read(request.file()).list()) {
            if (!(entry instanceof Node.Table)) {
                throw entry.spot().failure("Expected a list of pipelines, each with pipeline.id and path.config.");
            }
            Map<String, Node> settings = new LinkedHashMap<>();
            flatten("", entry, settings);
            Options pipeline = report.open("", entry.spot(), settings, variables);
            String id = Connector.legalName(pipeline.text("pipeline.id").orElse("main"));
            add(request.name() == null ? id : request.name() + "-" + id, parse(pipeline));
            settings.keySet().stream()
                    .filter(key -> !key.equals("pipeline.id")
                            && RUNTIME_SETTINGS.stream().anyMatch(key::startsWith))
                    .forEach(key -> pipeline.note(NOT_NEEDED, "It concerns only how Logstash runs.", key));
        }
        return connectors();
    }

    private static void flatten(String path, Node node, Map<String, Node> settings) {
        if (node instanceof Node.Table) {
            node.table().forEach((name, value) -> flatten(path.isEmpty() ? name : path + "." + name, value, settings));
        } else if (settings.put(path, node) != null) {
            throw node.spot().failure(path + " is set twice. Keep one.");
        }
    }

    private Syntax parse(Options pipeline) {
        boolean escapes = pipeline.flag("config.support_escapes", request.escapes());
        Node inline = pipeline.takeRaw("config.string").orElse(null);
        if (inline != null) {
            Syntax syntax = new Syntax();
            String name =
                    request.file() + " (config.string of line " + inline.spot().line() + ")";
            new Parser(new Cursor(name, inline.text()), report, variables, escapes).addTo(syntax);
            return syntax;
        }
        Node path = pipeline.require("path.config");
        String text = path.text().replace('\\', '/');
        int slash = text.lastIndexOf('/');
        String last = text.substring(slash + 1);
        if (!last.matches(".*[*?{\\[].*")) {
            Path found = TextFiles.require(text, request.file(), path.spot());
            return parse(Files.isDirectory(found) ? files(found, "*") : List.of(found), escapes);
        }
        return parse(
                files(
                        TextFiles.require(slash < 0 ? "." : text.substring(0, slash + 1), request.file(), path.spot()),
                        last),
                escapes);
    }

    private Syntax parse(List<Path> files, boolean escapes) {
        Syntax syntax = new Syntax();
        for (Path file : files) {
            new Parser(new Cursor(file.toString(), TextFiles.read(file)), report, variables, escapes).addTo(syntax);
        }
        return syntax;
    }

    /** In the order of their names, less hidden files and editors' backups. */
    private static List<Path> files(Path folder, String glob) {
        Set<Path> files = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(files::add);
        } catch (IOException e) {
            throw new Failure("Cannot list " + folder + ": " + Failure.describe(e), e);
        }
        files.removeIf(file ->
                !Files.isRegularFile(file) || String.valueOf(file.getFileName()).matches("\\..*|.*~"));
        if (files.isEmpty()) {
            throw new Failure(folder + " has no file that matches " + glob + ".");
        }
        return List.copyOf(files);
    }

    private void add(String name, Syntax syntax) {
        List<Options> inputs = Syntax.plugins(syntax.inputs());
        plugins.addAll(inputs);
        plugins.addAll(Syntax.plugins(syntax.filters()));
        plugins.addAll(Syntax.plugins(syntax.outputs()));
        if (plugins.size() > MAX_PLUGINS) {
            throw plugins.get(MAX_PLUGINS).spot().failure("Import reads at most " + MAX_PLUGINS + " plugins.");
        }
        syntax.inputs().stream()
                .filter(Syntax.Branch.class::isInstance)
                .findFirst()
                .ifPresent(branch -> {
                    throw ((Syntax.Branch) branch).spot().failure("An input section takes no conditions.");
                });
        Set<Reference> marks = marks(inputs);
        for (Options options : inputs) {
            try {
                switch (options.name()) {
                    case "jdbc" -> {
                        JdbcInput input = new JdbcInput(options, request, variables);
                        Script script = input.newEvent(marks);
                        new Filters(variables, request.zone()).addTo(script, syntax.filters());
                        flows.add(new Flow(
                                unique(name + "-" + input.label()), input, script, variables, syntax.outputs()));
                    }
                    case "stdin" -> options.dismiss(NOT_NEEDED, "Millrace reads no console.");
                    default -> throw new Unfit("Only jdbc inputs are imported.");
                }
            } catch (IllegalArgumentException e) {
                options.dismiss(NOT_CARRIED, String.valueOf(e.getMessage()));
            }
        }
    }

    /** The fields that any input adds. In the events of the others they are taken to be missing, and not columns. */
    private static Set<Reference> marks(List<Options> inputs) {
        Set<Reference> marks = new HashSet<>();
        for (Options input : inputs) {
            List<String> names = new ArrayList<>(
                    input.takeRaw("add_field").map(Node::table).orElse(Map.of()).keySet());
            List.of("type", "tags").stream().filter(input::has).forEach(names::add);
            names.forEach(name -> Filters.attempt(input, "add_field", () -> marks.add(Script.field(name))));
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

    private List<Connector> connectors() {
        List<Connector> connectors =
                flows.stream().flatMap(flow -> flow.connectors(flows).stream()).toList();
        plugins.stream()
                .filter(plugin -> !plugin.wasRead())
                .forEach(plugin -> plugin.dismiss(NOT_CARRIED, "No row of an imported input reaches it."));
        return connectors;
    }
}
