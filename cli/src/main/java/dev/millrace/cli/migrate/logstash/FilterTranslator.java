package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.logstash.PipelineSyntax.Branch;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Plugin;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Statement;
import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.transforms.compat.FieldReference;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Turns the filter section into steps. {@code zone} is that of Logstash's JVM. */
record FilterTranslator(LogstashVariables variables, ZoneId zone) {
    /** The drop filter sets it, and no output takes an event that has it. */
    static final String DROPPED = "[@metadata][dropped]";

    /** Runs one rule, and reports its setting if Millrace cannot follow it. */
    static void attempt(ConfigSection options, String key, Runnable rule) {
        try {
            rule.run();
        } catch (IllegalArgumentException e) {
            options.note(NOT_CARRIED, String.valueOf(e.getMessage()), key);
        }
    }

    static void noteCommonSettings(ConfigSection plugin) {
        plugin.note(
                NOT_NEEDED, "It concerns only how Logstash runs.", "id", "enable_metric", "periodic_flush", "workers");
        plugin.note(NOT_NEEDED, "This plugin makes no use of it.", "codec", "ecs_compatibility");
    }

    static void addFields(ConfigSection plugin, EditScript script) {
        plugin.table("add_field")
                .forEach((name, values) -> values.texts()
                        .forEach(value -> attempt(plugin, "add_field", () -> script.write("add", name, value))));
    }

    void addTo(EditScript script, List<Statement> statements) {
        for (Statement statement : statements) {
            if (statement instanceof Branch branch) {
                addBranch(script, branch);
            } else {
                addPlugin(script, ((Plugin) statement).options());
            }
        }
    }

    private void addBranch(EditScript script, Branch branch) {
        try {
            String condition = new CelTranslator(script.facts, variables).of(branch.test());
            switch (condition) {
                case CelTranslator.TRUE -> addTo(script, branch.then());
                case CelTranslator.FALSE -> addTo(script, branch.otherwise());
                default ->
                    script.fork(
                            List.of("if", condition),
                            then -> addTo(then, branch.then()),
                            otherwise -> addTo(otherwise, branch.otherwise()));
            }
        } catch (IllegalArgumentException e) {
            dismiss(branch, e);
        }
    }

    static void dismiss(Branch branch, IllegalArgumentException why) {
        for (ConfigSection plugin : PipelineSyntax.plugins(List.of(branch))) {
            plugin.dismiss(
                    NOT_CARRIED,
                    "It depends on the condition in line %d. %s"
                            .formatted(branch.spot().line(), why.getMessage()));
        }
    }

    private void addPlugin(EditScript script, ConfigSection plugin) {
        try {
            switch (plugin.name()) {
                case "mutate" -> mutate(script, plugin);
                case "date" -> date(script, plugin);
                case "json" -> json(script, plugin);
                case "drop" -> script.write("set", DROPPED, "true");
                default ->
                    throw new NotImportableException(
                            "Millrace has no such filter, so documents will lack what it did.");
            }
            noteCommonSettings(plugin);
        } catch (IllegalArgumentException e) {
            plugin.dismiss(NOT_CARRIED, String.valueOf(e.getMessage()));
        }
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
        plugin.note(DIFFERS, "Text that is no number converts to 0, and no event gets this tag.", "tag_on_failure");
    }

    private static void substitute(EditScript script, ConfigSection plugin) {
        List<String> texts = plugin.texts("gsub");
        if (texts.size() % 3 != 0) {
            throw plugin.require("gsub").spot().failure("gsub needs a field, a pattern and a replacement, in threes.");
        }
        for (int i = 0; i < texts.size(); i += 3) {
            List<String> three = texts.subList(i, i + 3);
            attempt(plugin, "gsub", () -> {
                // Java reads these as something else than Ruby does, without an error.
                if (three.get(1).matches("(?s).*(%\\{|\\[:\\w+:]|\\\\[hH]|\\(\\?[a-z]*m).*")
                        || three.get(2).contains("\\k<")) {
                    throw new NotImportableException(
                            "Write the pattern for " + three.get(0) + " in Java's syntax, without %{...}.");
                }
                script.change("gsub", three.get(0), three.get(1), JodaPatterns.inText(three.get(2)));
            });
        }
    }

    private void date(EditScript script, ConfigSection plugin) {
        List<String> match = plugin.require("match").texts();
        if (match.size() < 2) {
            throw plugin.require("match").spot().failure("match needs a field and at least one format.");
        }
        FieldReference from = EditScript.field(match.get(0));
        FieldReference to = EditScript.field(plugin.text("target").orElse("@timestamp"));
        String formats = match.stream().skip(1).map(JodaPatterns::forReading).collect(Collectors.joining(", "));
        List<Object> head = List.of(
                "date",
                from,
                to,
                formats,
                plugin.text("timezone").orElse(zone.getId()),
                plugin.text("locale").orElse("en"));
        FieldFact source = script.facts.get(from);
        parse(script, plugin, head, "_dateparsefailure");
        script.facts.putPerhaps(to, source);
    }

    private static void json(EditScript script, ConfigSection plugin) {
        FieldReference from = EditScript.field(plugin.require("source").text());
        String target = plugin.text("target").orElse("");
        FieldReference to = target.isEmpty() ? null : EditScript.field(target);
        FieldFact source = script.facts.get(from);
        parse(
                script,
                plugin,
                List.of("json", from, target),
                plugin.flag("skip_on_invalid_json", false) ? "" : "_jsonparsefailure");
        if (to != null) {
            script.facts.putPerhaps(to, source);
        }
    }

    private static void parse(EditScript script, ConfigSection plugin, List<Object> head, String failureTag) {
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

    private static void each(ConfigSection plugin, String key, Consumer<String> rule) {
        plugin.texts(key).forEach(name -> attempt(plugin, key, () -> rule.accept(name)));
    }

    private static void pairs(ConfigSection plugin, String key, BiConsumer<String, String> rule) {
        plugin.table(key)
                .forEach((name, values) ->
                        values.texts().forEach(value -> attempt(plugin, key, () -> rule.accept(name, value))));
    }
}
