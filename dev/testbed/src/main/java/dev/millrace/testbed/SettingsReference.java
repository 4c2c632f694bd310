package dev.millrace.testbed;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;

/** The manual's table of a plugin's settings. A test in each module holds its page to this. */
public final class SettingsReference {
    private SettingsReference() {}

    public static String markdown(ConfigDef settings) {
        return settings.configKeys().values().stream()
                .filter(key -> !key.internalConfig)
                .map(key -> "| `" + key.name + "` | " + defaultOf(key) + " | " + key.documentation.replace("|", "\\|")
                        + " |\n")
                .collect(Collectors.joining("", "| setting | default | meaning |\n|---|---|---|\n", ""));
    }

    private static String defaultOf(ConfigDef.ConfigKey key) {
        if (!key.hasDefault()) {
            return "required";
        }
        boolean none = key.defaultValue == null
                || key.type == ConfigDef.Type.PASSWORD
                || "".equals(key.defaultValue)
                || List.of().equals(key.defaultValue);
        return none ? "" : "`" + ConfigDef.convertToString(key.defaultValue, key.type) + "`";
    }
}
