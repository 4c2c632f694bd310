package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One transform in a connector's settings, as far as its effect on a row's schema can be told without running it.
 *
 * @param prefix what the names of its settings begin with
 * @param rule null where the transform is taken to leave the fields as they are
 * @param opaqueSettings the values of its settings if its effect is unknown, and otherwise empty
 */
record TransformStage(
        String prefix,
        TransformScope scope,
        @Nullable FieldRule rule,
        HiddenFieldSettings hiding,
        String opaqueSettings) {
    private static final Set<String> KEEP_FIELDS = Set.of("FilterRows", "Flatten", "RiverKey", "RegexRouter");

    static TransformStage of(String prefix, Map<String, ?> connector) {
        Map<String, ?> settings = Utils.entriesWithPrefix(connector, prefix);
        String type = text(settings, "type")
                .replaceFirst("^(dev\\.millrace|org\\.apache\\.kafka\\.connect)\\.transforms\\.", "");
        String opaque = KEEP_FIELDS.contains(type) ? "" : settings.values().toString();
        // The renames of Connect's own ReplaceField are written as ours are.
        boolean renames =
                type.equals("ReplaceField$Value") && !text(settings, "renames").isEmpty();
        try {
            if (create(renames ? "RenameFields" : type) instanceof FieldTransform<?> transform) {
                ParsedSettings config = transform.parse(settings);
                // Only a record can tell whether a predicate holds.
                boolean always = text(settings, "predicate").isEmpty();
                FieldRule rule = always ? transform.rule(config, OnInvalid.FAIL) : null;
                return new TransformStage(
                        prefix, TransformScope.of(config), rule, transform.hiding(config), always ? "" : opaque);
            }
        } catch (ReflectiveOperationException | ConfigException e) {
            // The transform is not ours, or has a malformed setting, which Connect reports itself.
        }
        return new TransformStage(prefix, new TransformScope(""), null, HiddenFieldSettings.NONE, opaque);
    }

    /** Returns the same stage, without the fields to hide that are to be checked. */
    TransformStage unchecked() {
        return new TransformStage(prefix, scope, rule, HiddenFieldSettings.NONE, opaqueSettings);
    }

    /** A transform whose effect is unknown is trusted to add the fields that its settings mention, and no others. */
    boolean mayAdd(FieldPath field) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(field.names().get(0)) + "(?!\\w)")
                .matcher(opaqueSettings)
                .find();
    }

    /** Returns the schema that the table's rows have after this transform. */
    Schema apply(String table, Schema row) {
        if (rule == null || !scope.includes(table)) {
            return row;
        }
        try {
            return RulePlanner.schemaAfter(rule, row);
        } catch (InvalidRowException e) {
            return row; // The transform will refuse such rows, so it publishes nothing.
        }
    }

    private static Object create(String simpleName) throws ReflectiveOperationException {
        String name = TransformStage.class.getPackageName() + '.' + simpleName;
        return Class.forName(name).getConstructor().newInstance();
    }

    private static String text(Map<String, ?> settings, String name) {
        return Objects.toString(settings.get(name), "").strip();
    }
}
