package dev.millrace.cli.migrate;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${NAME}</code> and <code>${NAME:default}</code> from the environment, as Logstash and Spring do. */
record EnvironmentVariables(Map<String, String> environment, ImportReport report) implements UnaryOperator<ConfigNode> {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([a-zA-Z_.][\\w.]*+)(?::([^}]{0,4096}+))?}");

    @Override
    public ConfigNode apply(ConfigNode node) {
        return node.withTexts(this::fill);
    }

    /** Takes a secret. One that is a single variable stays a variable, so that it is not written to the file. */
    Optional<String> secret(ConfigSection section, String key) {
        Matcher variable =
                VARIABLE.matcher(section.takeRaw(key).map(ConfigNode::text).orElse(""));
        if (!variable.matches() || variable.group(2) != null) {
            return section.text(key);
        }
        section.noteDiffers(
                "It is read from the environment variable %s, which millrace run or each Connect worker needs."
                        .formatted(variable.group(1)),
                key);
        return Optional.of("${env:" + variable.group(1) + "}");
    }

    private String fill(FilePosition position, String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String name = variable.group(1);
            String value = environment.getOrDefault(name, variable.group(2));
            if (value == null) {
                throw position.failure(
                        "The variable " + name + " is not set. Set it in the environment of this command.");
            }
            String origin = environment.containsKey(name) ? "its value in this environment" : "its default";
            report.add(ImportReport.Sort.DIFFERS, position, "${" + name + "}", "The files hold " + origin + ".");
            return Matcher.quoteReplacement(value);
        });
    }
}
