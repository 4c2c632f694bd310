package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;

/**
 * The fields that a transform masks or drops.
 *
 * @param setting the setting that lists them
 * @param mayBeMissing whether the user has said that the tables may lack them
 * @param mayBeInKey whether their values may stay readable in the key
 */
record HiddenFieldSettings(String setting, List<FieldPath> fields, boolean mayBeMissing, boolean mayBeInKey) {
    static final String ALLOW_MISSING = "allow.missing";
    static final HiddenFieldSettings NONE = new HiddenFieldSettings("", List.of(), true, true);

    static void define(TransformSettings settings) {
        settings.flag(ALLOW_MISSING, "Whether to accept a field to hide that no table has, or that a table loses.");
    }

    static HiddenFieldSettings from(ParsedSettings config, String setting, boolean mayBeInKey) {
        return new HiddenFieldSettings(
                setting, config.parse(setting, FieldPath::parseAll), config.getBoolean(ALLOW_MISSING), mayBeInKey);
    }

    /** Returns the fields that some table must have. */
    List<FieldPath> required() {
        return mayBeMissing ? List.of() : fields;
    }

    /** Returns the schema parameters that tell the sink which of the required fields these rows had. */
    Map<String, String> foundIn(Schema row) {
        return required().stream()
                .filter(field -> HidingTransforms.mayHave(row, field.names()))
                .map(HidingTransforms::parameterOf)
                .distinct()
                .collect(Collectors.toMap(name -> name, name -> "true"));
    }
}
