package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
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
        TransformScope tables,
        @Nullable FieldRule rule,
        HiddenFieldSettings hiding,
        String opaqueSettings) {
    private static final Set<String> KEEP_FIELDS = Set.of("FilterRows", "Flatten", "RiverKey", "RegexRouter");

    static TransformStage of(String prefix, Map<String, ?> connector) {
        Map<String, ?> settings = Utils.entriesWithPrefix(connector, prefix);
        String type = text(settings, "type")
                .replaceFirst("^(dev\\.millrace|org\\.apache\\.kafka\\.connect)\\.transforms\\.", "");
        String opaque = KEEP_FIELDS.contains(type) ? "" : settings.values().toString();
        FieldTransform<SinkRecord> transform = fieldTransform(type);
        if (type.equals("ReplaceField$Value") && !text(settings, "renames").isEmpty()) {
            transform = new RenameFields<>(); // Connect's own renames are written as ours are.
        }
        try {
            if (transform != null) {
                ParsedSettings config = transform.parse(settings);
                FieldRule rule = new FieldRule();
                transform.describe(config, rule);
                TransformScope tables = new TransformScope(config.getString(TransformScope.SETTING));
                // Only a record can tell whether a predicate holds.
                boolean always = text(settings, "predicate").isEmpty();
                return new TransformStage(
                        prefix, tables, always ? rule : null, transform.hiding(config), always ? "" : opaque);
            }
        } catch (ConfigException e) {
            // Connect reports the malformed setting itself.
            return opaque(prefix, opaque);
        }
        return opaque(prefix, opaque);
    }

    TransformStage unchecked() {
        return new TransformStage(prefix, tables, rule, HiddenFieldSettings.NONE, opaqueSettings);
    }

    boolean appliesTo(String table) {
        return tables.include(table);
    }

    /** A transform whose effect is unknown is trusted to add the fields that its settings mention, and no others. */
    boolean mayAdd(FieldPath field) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(field.names().get(0)) + "(?!\\w)")
                .matcher(opaqueSettings)
                .find();
    }

    /** Returns the schema that the table's rows have after this transform. */
    Schema apply(String table, Schema row) {
        if (rule == null || !appliesTo(table)) {
            return row;
        }
        try {
            return RulePlanner.schemaAfter(rule, row);
        } catch (InvalidRowException e) {
            return row; // The transform will refuse such rows, so it publishes nothing.
        }
    }

    private static TransformStage opaque(String prefix, String settings) {
        return new TransformStage(prefix, new TransformScope(""), null, HiddenFieldSettings.NONE, settings);
    }

    private static @Nullable FieldTransform<SinkRecord> fieldTransform(String type) {
        List<FieldTransform<SinkRecord>> all = List.of(
                new ConvertDate<>(),
                new LogstashValues<>(),
                new MaskFields<>(),
                new ParseJson<>(),
                new RenameFields<>(),
                new RiverValues<>(),
                new SelectFields<>(),
                new SplitList<>(),
                new ToGeoPoint<>());
        return all.stream()
                .filter(transform -> transform.getClass().getSimpleName().equals(type))
                .findFirst()
                .orElse(null);
    }

    private static String text(Map<String, ?> settings, String name) {
        return Objects.toString(settings.get(name), "").strip();
    }
}
