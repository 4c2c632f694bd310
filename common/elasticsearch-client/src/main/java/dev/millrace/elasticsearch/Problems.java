package dev.millrace.elasticsearch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/** Collects all that is wrong with a connector's settings, each problem on its setting. */
public final class Problems {
    private final Map<String, ConfigValue> settings = new LinkedHashMap<>();
    private final Map<String, Object> values = new HashMap<>();

    /** Starts with what the definition finds. */
    public Problems(ConfigDef definition, Map<String, String> given) {
        settings.putAll(definition.validateAll(given));
        definition.configKeys().forEach((name, key) -> {
            ConfigValue found = settings.get(name);
            boolean usable = found != null && found.errorMessages().isEmpty() && found.value() != null;
            Object value = found != null && usable ? found.value() : key.defaultValue;
            if (value != null && !value.equals(ConfigDef.NO_DEFAULT_VALUE)) {
                values.put(name, value);
            }
        });
    }

    /** A defined setting's value, or its default where it is faulty, so that the other checks can go on. */
    public <T> T value(String name, Class<T> type) {
        Object value = values.get(name);
        if (value == null) {
            throw new IllegalArgumentException(name + " has no default.");
        }
        return type.cast(value);
    }

    public String text(String name) {
        return value(name, String.class);
    }

    public void add(String name, String message) {
        ConfigValue setting = settings.computeIfAbsent(name, ConfigValue::new);
        if (!setting.errorMessages().contains(message)) {
            setting.addErrorMessage(message);
        }
    }

    public int count() {
        return settings.values().stream()
                .mapToInt(setting -> setting.errorMessages().size())
                .sum();
    }

    public Config toConfig() {
        return new Config(new ArrayList<>(settings.values()));
    }

    public void throwIfAny() {
        List<ConfigValue> faulty = settings.values().stream()
                .filter(setting -> !setting.errorMessages().isEmpty())
                .toList();
        if (!faulty.isEmpty()) {
            throw new ConfigException(faulty.stream()
                    .map(setting -> setting.name() + ": " + String.join(" ", setting.errorMessages()))
                    .collect(Collectors.joining("\n")));
        }
    }
}
