package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Width;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Builds a transform's {@link ConfigDef}. A setting is valid if its parser accepts it. */
final class TransformSettings implements ConfigDef.Recommender {
    static final String FIELDS = "fields";
    static final String TARGET = "target";
    static final String TIMEZONE = "timezone";

    private final ConfigDef definition = new ConfigDef();
    private final Consumer<Map<String, ?>> jointCheck;
    private String blamedForConflicts = "";

    /** The check gets all values, and throws {@link IllegalArgumentException} if they do not fit together. */
    TransformSettings(Consumer<Map<String, ?>> jointCheck) {
        this.jointCheck = jointCheck;
    }

    TransformSettings required(String name, Consumer<String> parser, String meaning) {
        return define(name, ConfigDef.Type.STRING, ConfigDef.NO_DEFAULT_VALUE, meaning, (setting, value) -> {
            refuseIf(value == null || "".equals(value), name, value, "It is required. " + meaning);
            SettingParsers.validator(parser).ensureValid(name, value);
        });
    }

    TransformSettings optional(String name, String fallback, Consumer<String> parser, String meaning) {
        return define(name, ConfigDef.Type.STRING, fallback, meaning, (setting, value) -> {
            refuseIf(value == null, name, null, "Leave it out to get the default.");
            SettingParsers.validator(parser).ensureValid(name, value);
        });
    }

    TransformSettings flag(String name, String meaning) {
        definition.define(name, ConfigDef.Type.BOOLEAN, false, Importance.LOW, meaning);
        return this;
    }

    TransformSettings secret(String name, String meaning) {
        return define(name, ConfigDef.Type.PASSWORD, null, meaning, (setting, value) -> {
            refuseIf(new Password("").equals(value), name, value, "It is empty. " + meaning);
        });
    }

    <E extends Enum<E>> TransformSettings choice(String name, E fallback, String meaning) {
        Consumer<String> parser = text -> SettingParsers.choice(fallback.getDeclaringClass(), text);
        return optional(name, fallback.name().toLowerCase(Locale.ROOT), parser, meaning);
    }

    TransformSettings fields(String meaning) {
        return required(FIELDS, list -> SettingParsers.requireSome(FieldPath.parseAll(list)), meaning);
    }

    TransformSettings timezone(String meaning) {
        return optional(TIMEZONE, "UTC", SettingParsers::zone, meaning);
    }

    /**
     * Has validation try to build the transform, and report on the named setting if the settings do not fit together.
     * The check is a recommender, because Connect shows no other part of a transform more than one value.
     */
    TransformSettings reportConflictsOn(String name) {
        blamedForConflicts = name;
        return this;
    }

    @Override
    public List<Object> validValues(String setting, Map<String, Object> values) {
        try {
            if (setting.equals(blamedForConflicts)) {
                jointCheck.accept(values);
            }
            return List.of();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(setting, values.get(setting), e.getMessage());
        }
    }

    @Override
    public boolean visible(String setting, Map<String, Object> values) {
        return true;
    }

    ConfigDef definition() {
        return definition;
    }

    static List<FieldPath> fields(ParsedSettings config) {
        return config.parse(FIELDS, FieldPath::parseAll);
    }

    static ZoneId timezone(ParsedSettings config) {
        return config.parse(TIMEZONE, SettingParsers::zone).normalized();
    }

    private TransformSettings define(
            String name,
            ConfigDef.Type type,
            @Nullable Object fallback,
            String meaning,
            ConfigDef.Validator validator) {
        definition.define(
                name, type, fallback, validator, Importance.MEDIUM, meaning, null, -1, Width.NONE, name, this);
        return this;
    }

    private static void refuseIf(boolean isFaulty, String name, @Nullable Object value, String message) {
        if (isFaulty) {
            throw new ConfigException(name, value, message);
        }
    }
}
