package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Declares and reads the kinds of setting that several transforms have. */
final class TransformSettings {
    static final String FIELDS = "fields";
    static final String TARGET = "target";
    static final String TIMEZONE = "timezone";

    /** The default of a setting that must be given. */
    static final Object REQUIRED = ConfigDef.NO_DEFAULT_VALUE;

    private final ConfigDef definition = new ConfigDef();

    /** A setting that is valid if its parser throws no {@link IllegalArgumentException}. */
    TransformSettings text(String name, @Nullable Object fallback, Consumer<String> parser, String meaning) {
        ConfigDef.Validator validator = (setting, value) -> {
            if (Objects.equals(fallback, REQUIRED) && (value == null || "".equals(value))) {
                throw new ConfigException(setting, value, "It is required. " + meaning);
            } else if (value == null && fallback != null) {
                throw new ConfigException(setting, null, "Leave it out to get the default.");
            } else if (value instanceof String text) {
                refuseIfThrows(setting, text, () -> parser.accept(text));
            }
        };
        definition.define(name, ConfigDef.Type.STRING, fallback, validator, Importance.MEDIUM, meaning);
        return this;
    }

    TransformSettings flag(String name, String meaning) {
        definition.define(name, ConfigDef.Type.BOOLEAN, false, Importance.LOW, meaning);
        return this;
    }

    TransformSettings secret(String name, String meaning) {
        ConfigDef.Validator validator = (setting, value) -> {
            if (value instanceof Password secret && secret.value().isEmpty()) {
                throw new ConfigException(setting, value, "It is empty. " + meaning);
            }
        };
        definition.define(name, ConfigDef.Type.PASSWORD, null, validator, Importance.MEDIUM, meaning);
        return this;
    }

    <E extends Enum<E>> TransformSettings choice(String name, E fallback, String meaning) {
        return text(
                name, spelling(fallback), text -> SettingParsers.choice(fallback.getDeclaringClass(), text), meaning);
    }

    TransformSettings fields(String meaning) {
        return text(FIELDS, REQUIRED, list -> requireSome(FieldPath.parseAll(list)), meaning);
    }

    TransformSettings timezone(String meaning) {
        return text(TIMEZONE, "UTC", SettingParsers::zone, meaning);
    }

    /**
     * Adds a check of several settings, whose failure is reported on the named one. It is a recommender because that
     * is the only part of a transform to which Connect's validation shows more than one value.
     */
    TransformSettings together(String name, Consumer<Map<String, ?>> check) {
        ConfigDef.Recommender recommender = new ConfigDef.Recommender() {
            @Override
            public List<Object> validValues(String setting, Map<String, Object> values) {
                refuseIfThrows(setting, values.get(setting), () -> check.accept(values));
                return List.of();
            }

            @Override
            public boolean visible(String setting, Map<String, Object> values) {
                return true;
            }
        };
        ConfigDef.ConfigKey key = Objects.requireNonNull(definition.configKeys().remove(name));
        definition.define(
                name,
                key.type,
                key.defaultValue,
                key.validator,
                key.importance,
                key.documentation,
                null,
                -1,
                ConfigDef.Width.NONE,
                name,
                recommender);
        return this;
    }

    ConfigDef definition() {
        return definition;
    }

    ParsedSettings parse(Map<String, ?> given) {
        Map<String, String> texts = new HashMap<>();
        given.forEach((name, value) -> texts.put(name, Objects.toString(value, null)));
        return new ParsedSettings(definition, texts).throwIfAny();
    }

    static List<FieldPath> fields(ParsedSettings config) {
        return FieldPath.parseAll(config.getString(FIELDS));
    }

    static <T> List<T> requireSome(List<T> items) {
        if (items.isEmpty()) {
            throw new IllegalArgumentException("The list is empty.");
        }
        return items;
    }

    /** The items of a list separated by commas, less the empty ones. */
    static List<String> items(String list, char quote) {
        return split(list, ',', quote).stream().filter(item -> !item.isEmpty()).toList();
    }

    /** Splits at each separator outside quotes, and strips the parts. Quotes stay in them. */
    static List<String> split(String text, char separator, char quote) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            quoted ^= text.charAt(i) == quote;
            if (!quoted && text.charAt(i) == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (quoted) {
            throw new IllegalArgumentException("A " + quote + " is not closed.");
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    private static String spelling(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    private static void refuseIfThrows(String setting, @Nullable Object value, Runnable check) {
        try {
            check.run();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(setting, value, e.getMessage());
        }
    }
}
