package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Keeps or drops fields. */
public final class SelectFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String INCLUDE = "include";
    private static final String EXCLUDE = "exclude";

    @Override
    void define(TransformSettings settings) {
        settings.optional(INCLUDE, "", FieldPath::parseAll, "The fields to keep, separated by commas. Empty keeps all.")
                .optional(EXCLUDE, "", FieldPath::parseAll, "The fields to drop, even where `include` covers them.")
                .reportConflictsOn(EXCLUDE);
        HiddenFieldSettings.define(settings);
    }

    @Override
    HiddenFieldSettings hiding(ParsedSettings config) {
        // People drop a key column from the row because the document's id already has it.
        return HiddenFieldSettings.from(config, EXCLUDE, true);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        List<FieldPath> included = config.parse(INCLUDE, FieldPath::parseAll);
        List<FieldPath> excluded = config.parse(EXCLUDE, FieldPath::parseAll);
        if (!included.isEmpty()) {
            keepOnly(included, row);
        } else if (excluded.isEmpty()) {
            throw new IllegalArgumentException("List some fields in include or in exclude.");
        }
        for (FieldPath field : excluded) {
            row.at(field.parent()).edit(fields -> fields.remove(field.name()::equalsIgnoreCase));
        }
    }

    private static void keepOnly(List<FieldPath> paths, FieldRule object) {
        Map<String, List<FieldPath>> below = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (FieldPath path : paths) {
            List<String> names = path.names();
            below.computeIfAbsent(names.get(0), unused -> new ArrayList<>())
                    .add(new FieldPath(names.subList(1, names.size())));
        }
        object.edit(fields -> fields.remove(name -> !below.containsKey(name)));
        below.forEach((name, rest) -> {
            boolean whole = rest.stream().anyMatch(path -> path.names().isEmpty());
            if (!whole) {
                keepOnly(rest, object.at(new FieldPath(List.of(name))));
            }
        });
    }
}
