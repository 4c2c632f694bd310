package dev.millrace.cli.migrate;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Opens a part of a YAML file as Spring binds it, where {@code srcDataSources} may be {@code src-data-sources} too. */
final class SpringSettings {
    private SpringSettings() {}

    /** The settings that are among {@code names} get that spelling. One without a value counts as absent. */
    static ConfigSection open(String section, ConfigNode node, EnvironmentVariables variables, String... names) {
        if (!(node instanceof ConfigNode.Table)) {
            throw node.failure("Expected settings, each as name: value.");
        }
        Map<String, ConfigNode> settings = new LinkedHashMap<>();
        node.table().forEach((written, value) -> {
            String name = Stream.of(names)
                    .filter(known -> bare(known).equals(bare(written)))
                    .findFirst()
                    .orElse(written);
            boolean isEmpty =
                    value instanceof ConfigNode.Scalar scalar && scalar.value().isEmpty();
            if (!isEmpty && settings.put(name, value) != null) {
                throw value.failure(name + " is set twice. Keep one.");
            }
        });
        return variables.report().open(section, new ConfigNode.Table(node.position(), settings), variables);
    }

    private static String bare(String name) {
        return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    }
}
