package dev.millrace.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's settings, with everything that is wrong with them. Kafka's own {@link AbstractConfig} throws at the first
 * problem. Here a faulty setting reads as its default, so that the checks go on and one report names all problems.
 * Of the inherited methods, only the typed getters and {@link #originals()} see the settings.
 */
public final class ParsedSettings extends AbstractConfig {
    private final Map<String, String> given;
    private final Map<String, ConfigDef.ConfigKey> keys;
    private final Map<String, ConfigValue> report;
    private final Map<String, @Nullable Object> values = new HashMap<>();

    public ParsedSettings(ConfigDef definition, Map<String, String> given) {
        super(new ConfigDef(), Map.of(), false);
        this.given = given;
        keys = definition.configKeys();
        report = new LinkedHashMap<>(definition.validateAll(given));
        keys.forEach((name, key) -> {
            ConfigValue found = report.get(name);
            if (found != null && found.errorMessages().isEmpty() && found.value() != null) {
                values.put(name, found.value());
            } else if (key.hasDefault()) {
                values.put(name, key.defaultValue);
            }
        });
    }

    @Override
    protected @Nullable Object get(String name) {
        if (!values.containsKey(name)) {
            throw new IllegalArgumentException(name + " has no value and no default.");
        }
        return values.get(name);
    }

    @Override
    public Map<String, Object> originals() {
        return new HashMap<>(given);
    }

    public boolean defines(String name) {
        return keys.containsKey(name);
    }

    /** Returns a string setting, which is empty where it is not set. */
    public String text(String name) {
        return Objects.requireNonNullElse(getString(name), "");
    }

    /** Returns any setting as it was given, even one of Connect's own, without the spaces around it. */
    public String raw(String name) {
        return Objects.toString(given.get(name), "").strip();
    }

    /** Parses a string setting. If the parser refuses the text, this notes the problem and parses the default. */
    public <T> T parse(String name, Function<String, T> parser) {
        try {
            return parser.apply(text(name));
        } catch (IllegalArgumentException e) {
            add(name, String.valueOf(e.getMessage()));
            return parser.apply(Objects.toString(Objects.requireNonNull(keys.get(name)).defaultValue, ""));
        }
    }

    public <E extends Enum<E>> E choice(String name, Class<E> choices) {
        return parse(name, text -> SettingParsers.choice(choices, text));
    }

    /** Notes a problem with a setting. */
    public void add(String name, String message) {
        ConfigValue setting = report.computeIfAbsent(name, ConfigValue::new);
        if (!setting.errorMessages().contains(message)) {
            setting.addErrorMessage(message);
        }
    }

    /** Returns the settings that have problems. */
    public List<ConfigValue> faulty() {
        return report.values().stream()
                .filter(setting -> !setting.errorMessages().isEmpty())
                .toList();
    }

    /** Returns the number of problems. */
    public int count() {
        return faulty().stream()
                .mapToInt(setting -> setting.errorMessages().size())
                .sum();
    }

    /**
     * Returns the report for Connect's validation. Connect ignores a name that it does not know, so the report also
     * refuses each one that is almost a setting's. A connector that already runs with such a name is not stopped for it.
     */
    public Config toConfig() {
        given.keySet().stream().filter(name -> !report.containsKey(name)).forEach(this::refuseIfMisspelt);
        return new Config(new ArrayList<>(report.values()));
    }

    /** Throws one {@link ConfigException} that names every problem, or else returns these settings. */
    public ParsedSettings throwIfAny() {
        if (count() > 0) {
            throw new ConfigException(
                    faulty().stream().map(ParsedSettings::describe).collect(Collectors.joining("\n")));
        }
        return this;
    }

    private void refuseIfMisspelt(String name) {
        NearestName.among(name, keys.keySet(), Function.identity())
                .filter(meant ->
                        !meant.equals(name) && (meant.equalsIgnoreCase(name) || NearestName.isTypo(name, meant)))
                .ifPresent(meant -> add(name, "Nothing reads this setting. Did you mean " + meant + "?"));
    }

    private static String describe(ConfigValue setting) {
        String problems = String.join(" ", setting.errorMessages());
        return problems.startsWith(setting.name() + " ") ? problems : setting.name() + ": " + problems;
    }
}
