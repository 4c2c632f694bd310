package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.PipelineSyntax.Branch;
import dev.millrace.cli.migrate.PipelineSyntax.Plugin;
import dev.millrace.cli.migrate.PipelineSyntax.Statement;
import dev.millrace.transforms.compat.FieldReference;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the filter section into the steps of an {@link EditScript}. {@code zone} is that of Logstash's JVM. */
record FilterTranslator(EnvironmentVariables variables, ZoneId zone) {
    /** The drop filter sets this field, and no output takes an event that has it. */
    static final String DROPPED = "[@metadata][dropped]";

    /** Java reads these parts of a regular expression otherwise than Ruby does, and without an error. */
    private static final Pattern RUBY_ONLY = Pattern.compile("%\\{|\\[:\\w+:]|\\\\[hH]|\\(\\?[a-z]*m");

    /** Translates {@code add_field}, which inputs have too. */
    static void addFields(ConfigSection plugin, EditScript script) {
        pairs(plugin, "add_field", (name, value) -> script.write("add", name, value));
    }

    void addTo(EditScript script, List<Statement> statements) {
        for (Statement statement : statements) {
            if (statement instanceof Branch branch) {
                statement.translate(() -> addBranch(script, branch));
            } else {
                statement.translate(() -> addPlugin(script, ((Plugin) statement).section()));
            }
        }
    }

    private void addBranch(EditScript script, Branch branch) {
        String condition = new CelTranslator(script.facts, variables).of(branch.test());
        Consumer<EditScript> then = block -> addTo(block, branch.then());
        Consumer<EditScript> otherwise = block -> addTo(block, branch.otherwise());
        switch (condition) {
            case CelTranslator.TRUE -> then.accept(script);
            case CelTranslator.FALSE -> otherwise.accept(script);
            default -> script.fork(List.of("if", condition), then, otherwise);
        }
    }

    private void addPlugin(EditScript script, ConfigSection plugin) {
        switch (plugin.name()) {
            case "mutate" -> mutate(script, plugin);
            case "date" -> date(script, plugin);
            case "json" -> json(script, plugin);
            case "drop" -> script.write("set", DROPPED, "true");
            default ->
                throw new NotImportableException("Millrace has no such filter, so documents will lack what it did.");
        }
        plugin.addStandardNotes("any-logstash-plugin");
    }

    /** Logstash applies the operations in this order, however they are written. */
    private static void mutate(EditScript script, ConfigSection plugin) {
        pairs(plugin, "coerce", (name, value) -> script.write("coerce", name, value));
        pairs(plugin, "rename", (from, to) -> script.move("rename", from, to));
        pairs(plugin, "update", (name, value) -> script.write("update", name, value));
        pairs(plugin, "replace", (name, value) -> script.write("set", name, value));
        pairs(plugin, "convert", (name, type) -> script.change("convert", name, type));
        substitute(script, plugin);
        for (String step : List.of("uppercase", "capitalize", "lowercase", "strip")) {
            each(plugin, step, name -> script.change(step, name));
        }
        pairs(plugin, "split", (name, separator) -> script.change("split", name, separator));
        pairs(plugin, "join", (name, separator) -> script.change("join", name, separator));
        pairs(plugin, "merge", script::merge);
        pairs(plugin, "copy", (from, to) -> script.move("copy", from, to));
        onSuccess(script, plugin);
        plugin.noteDiffers("Text that is no number converts to 0, and no event gets this tag.", "tag_on_failure");
    }

    private static void substitute(EditScript script, ConfigSection plugin) {
        List<String> texts = plugin.texts("gsub");
        if (texts.size() % 3 != 0) {
            throw plugin.require("gsub").failure("gsub needs a field, a pattern and a replacement, in threes.");
        }
        for (int i = 0; i < texts.size(); i += 3) {
            String field = texts.get(i);
            String pattern = texts.get(i + 1);
            String replacement = texts.get(i + 2);
            plugin.translate("gsub", () -> {
                if (RUBY_ONLY.matcher(pattern).find() || replacement.contains("\\k<")) {
                    throw new NotImportableException(
                            "Write the pattern for " + field + " in Java's syntax, without %{...}.");
                }
                script.change("gsub", field, pattern, JodaPatterns.inText(replacement));
            });
        }
    }

    private void date(EditScript script, ConfigSection plugin) {
        List<String> match = plugin.require("match").texts();
        if (match.size() < 2) {
            throw plugin.require("match").failure("match needs a field and at least one format.");
        }
        FieldReference from = EditScript.field(match.get(0));
        FieldReference to = EditScript.field(plugin.text("target").orElse("@timestamp"));
        String formats = match.stream().skip(1).map(JodaPatterns::forReading).collect(Collectors.joining(", "));
        String timezone = plugin.text("timezone").orElse(zone.getId());
        String locale = plugin.text("locale").orElse("en");
        FieldFact source = script.facts.get(from);
        addParseStep(script, plugin, List.of("date", from, to, formats, timezone, locale), "_dateparsefailure");
        script.facts.putPerhaps(to, source);
    }

    private static void json(EditScript script, ConfigSection plugin) {
        FieldReference from = EditScript.field(plugin.require("source").text());
        String target = plugin.text("target").orElse("");
        Optional<FieldReference> to = plugin.text("target").map(EditScript::field);
        String failureTag = plugin.flag("skip_on_invalid_json", false) ? "" : "_jsonparsefailure";
        FieldFact source = script.facts.get(from);
        addParseStep(script, plugin, List.of("json", from, target), failureTag);
        to.ifPresent(field -> script.facts.putPerhaps(field, source));
    }

    /** Adds a step that may fail to parse its field. With an empty {@code failureTag}, a failure adds no tag at all. */
    private static void addParseStep(EditScript script, ConfigSection plugin, List<Object> head, String failureTag) {
        List<String> tags = plugin.take("tag_on_failure").map(ConfigNode::texts).orElse(List.of(failureTag));
        script.fork(head, parsed -> onSuccess(parsed, plugin), failed -> {
            if (!failureTag.isEmpty()) {
                tags.forEach(failed::tag);
            }
        });
    }

    private static void onSuccess(EditScript script, ConfigSection plugin) {
        addFields(plugin, script);
        each(plugin, "remove_field", script::remove);
        each(plugin, "add_tag", script::tag);
        each(plugin, "remove_tag", script::untag);
    }

    static void each(ConfigSection plugin, String key, Consumer<String> translation) {
        plugin.texts(key).forEach(name -> plugin.translate(key, () -> translation.accept(name)));
    }

    private static void pairs(ConfigSection plugin, String key, BiConsumer<String, String> translation) {
        for (Map.Entry<String, ConfigNode> pair : plugin.table(key).entrySet()) {
            pair.getValue()
                    .texts()
                    .forEach(value -> plugin.translate(key, () -> translation.accept(pair.getKey(), value)));
        }
    }
}
