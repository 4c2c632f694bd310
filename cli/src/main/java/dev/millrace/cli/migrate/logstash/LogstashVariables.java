package dev.millrace.cli.migrate.logstash;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.FilePosition;
import dev.millrace.cli.migrate.model.ImportReport;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${NAME}</code> and <code>${NAME:default}</code> from the environment. */
record LogstashVariables(Map<String, String> environment, ImportReport report) implements UnaryOperator<ConfigNode> {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([a-zA-Z_.][\\w.]*+)(?::([^}]{0,4096}+))?}");

    @Override
    public ConfigNode apply(ConfigNode node) {
        return node.withTexts(this::fill);
    }

    /** A secret that is one variable stays one, which Connect fills in. */
    Optional<String> secret(ConfigSection options, String key) {
        Matcher variable =
                VARIABLE.matcher(options.takeRaw(key).map(ConfigNode::text).orElse(""));
        if (!variable.matches() || variable.group(2) != null) {
            return options.text(key);
        }
        options.note(
                ImportReport.Sort.DIFFERS,
                "It is read from the environment variable %s, which millrace run or each Connect worker needs."
                        .formatted(variable.group(1)),
                key);
        return Optional.of("${env:" + variable.group(1) + "}");
    }

    private String fill(FilePosition spot, String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String name = variable.group(1);
            String value = environment.getOrDefault(name, variable.group(2));
            if (value == null) {
                throw spot.failure("The variable " + name + " is not set. Set it in the environment of this command.");
            }
            String origin = environment.containsKey(name) ? "its value in this environment" : "its default";
            report.add(ImportReport.Sort.DIFFERS, spot, "${" + name + "}", "The files hold " + origin + ".");
            return Matcher.quoteReplacement(value);
        });
    }
}
