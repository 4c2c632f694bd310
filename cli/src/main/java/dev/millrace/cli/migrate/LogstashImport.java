package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.TextFile;
import dev.millrace.transforms.compat.FieldReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns Logstash pipelines into sources and sinks. */
final class LogstashImport {
    private static final int MAX_PLUGINS = 2_000;
    private static final Pattern RUNTIME_SETTING = Pattern.compile(
            "^(pipeline\\.(?!id$)|(dead_letter_)?queue\\.|path\\.(dead_letter_)?queue|config\\.(reload\\.|debug))");

    private final ImportRequest request;
    private final ImportReport report;
    private final EnvironmentVariables variables;
    private final List<InputPipeline> inputPipelines = new ArrayList<>();
    private final List<ConfigSection> plugins = new ArrayList<>();
    private final Set<String> prefixes = new HashSet<>();

    LogstashImport(ImportRequest request, ImportReport report) {
        if (request.binlog() && request.resume()) {
            throw new CommandException("Logstash saves no position in the binlog. Leave out --resume or --binlog.");
        }
        this.request = request;
        this.report = report;
        variables = new EnvironmentVariables(request.environment(), report);
    }

    /** Imports one pipeline, from a file or from all files in a folder. */
    List<ConnectorDraft> ofPipeline() {
        add(request.nameOr("logstash"), parse(textsAt(request.file()), request.escapes()));
        return connectors();
    }

    /** Imports all pipelines that a pipelines.yml lists. */
    List<ConnectorDraft> ofPipelinesFile() {
        for (ConfigNode entry : YamlFile.read(request.file()).list()) {
            if (!(entry instanceof ConfigNode.Table)) {
                throw entry.failure("Expected a list of pipelines, each with pipeline.id and path.config.");
            }
            ConfigNode.Table settings = entry.flattened();
            ConfigSection pipeline = report.open("", settings, variables);
            String id = ConnectorDraft.legalName(pipeline.text("pipeline.id").orElse("main"));
            add(request.name() == null ? id : request.name() + "-" + id, parse(pipeline));
            settings.entries().keySet().stream()
                    .filter(RUNTIME_SETTING.asPredicate())
                    .forEach(key -> pipeline.noteNotNeeded("It concerns only how Logstash runs.", key));
        }
        return connectors();
    }

    private PipelineSyntax parse(ConfigSection pipeline) {
        boolean escapes = pipeline.flag("config.support_escapes", request.escapes());
        ConfigNode inline = pipeline.takeRaw("config.string").orElse(null);
        if (inline != null) {
            String name = request.file() + " (config.string of line "
                    + inline.position().line() + ")";
            return parse(Map.of(name, inline.text()), escapes);
        }
        ConfigNode path = pipeline.require("path.config");
        String text = path.text().replace('\\', '/');
        int slash = text.lastIndexOf('/');
        String glob = text.substring(slash + 1);
        if (!glob.matches(".*[*?{\\[].*")) {
            return parse(textsAt(ImportFiles.require(text, path.position())), escapes);
        }
        Path folder = ImportFiles.require(slash < 0 ? "." : text.substring(0, slash + 1), path.position());
        return parse(textsIn(folder, glob), escapes);
    }

    private PipelineSyntax parse(Map<String, String> textsByFile, boolean escapes) {
        PipelineSyntax syntax = new PipelineSyntax();
        textsByFile.forEach(
                (file, text) -> new LogstashParser(new LogstashScanner(file, text), variables, escapes).addTo(syntax));
        return syntax;
    }

    /** Reads a file, or all files in a folder. */
    private static Map<String, String> textsAt(Path path) {
        return Files.isDirectory(path) ? textsIn(path, "*") : Map.of(path.toString(), TextFile.read(path));
    }

    /** Reads the matching files in the order of their names. */
    private static Map<String, String> textsIn(Path folder, String glob) {
        Map<String, String> texts = new TreeMap<>();
        ImportFiles.list(folder, glob).forEach(file -> texts.put(file.toString(), TextFile.read(file)));
        if (texts.isEmpty()) {
            throw new CommandException(folder + " has no file that matches " + glob + ".");
        }
        return texts;
    }

    private void add(String name, PipelineSyntax syntax) {
        List<ConfigSection> inputs = PipelineSyntax.plugins(syntax.inputs());
        plugins.addAll(inputs);
        plugins.addAll(PipelineSyntax.plugins(syntax.filters()));
        plugins.addAll(PipelineSyntax.plugins(syntax.outputs()));
        if (plugins.size() > MAX_PLUGINS) {
            throw plugins.get(MAX_PLUGINS).failure("Import reads at most " + MAX_PLUGINS + " plugins.");
        }
        for (PipelineSyntax.Statement statement : syntax.inputs()) {
            if (statement instanceof PipelineSyntax.Branch branch) {
                throw branch.position().failure("An input section takes no conditions.");
            }
        }
        Set<FieldReference> addedFields = addedFields(inputs);
        for (ConfigSection input : inputs) {
            switch (input.name()) {
                case "jdbc" -> input.translate(() -> addJdbcInput(name, input, addedFields, syntax));
                case "stdin" -> input.dismissAsNotNeeded("Millrace reads no console.");
                default -> input.dismissAsNotCarried("Only jdbc inputs are imported.");
            }
        }
    }

    private void addJdbcInput(String name, ConfigSection section, Set<FieldReference> added, PipelineSyntax syntax) {
        JdbcInput input = new JdbcInput(section, request, variables);
        EditScript script = input.newEvent(added);
        new FilterTranslator(variables, request.zone()).addTo(script, syntax.filters());
        String prefix = ConnectorDraft.uniqueName(name + "-" + input.label(), prefixes);
        InputPipeline pipeline = new InputPipeline(prefix, input, script, variables);
        pipeline.addOutputs(syntax.outputs());
        inputPipelines.add(pipeline);
    }

    /** Returns the fields that any input adds. They are taken not to be columns of the other inputs. */
    private static Set<FieldReference> addedFields(List<ConfigSection> inputs) {
        Set<FieldReference> addedFields = new HashSet<>();
        for (ConfigSection input : inputs) {
            List<String> names = new ArrayList<>(input.takeRaw("add_field")
                    .map(ConfigNode::table)
                    .orElse(Map.of())
                    .keySet());
            List.of("type", "tags").stream().filter(input::has).forEach(names::add);
            names.forEach(name -> input.translate("add_field", () -> addedFields.add(EditScript.field(name))));
        }
        return addedFields;
    }

    private List<ConnectorDraft> connectors() {
        List<ConnectorDraft> connectors = inputPipelines.stream()
                .flatMap(pipeline -> pipeline.connectors(inputPipelines).stream())
                .toList();
        plugins.stream()
                .filter(plugin -> !plugin.wasRead())
                .forEach(plugin -> plugin.dismissAsNotCarried("No row of an imported input reaches it."));
        return connectors;
    }
}
