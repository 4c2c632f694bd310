package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Keeps or drops fields. */
public final class SelectFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String INCLUDE = "include";
    private static final String EXCLUDE = "exclude";

    @Override
    void define(TransformSettings settings) {
        settings.text(INCLUDE, "", FieldPath::parseAll, "The fields to keep, separated by commas. Empty keeps all.")
                .text(EXCLUDE, "", FieldPath::parseAll, "The fields to drop, even where `include` covers them.")
                .together(EXCLUDE, values -> {
                    if (Stream.of(INCLUDE, EXCLUDE)
                            .allMatch(name -> values.get(name) instanceof String list
                                    && FieldPath.parseAll(list).isEmpty())) {
                        throw new IllegalArgumentException("List some fields in include or in exclude.");
                    }
                });
        HiddenFieldSettings.define(settings);
    }

    @Override
    HiddenFieldSettings hiding(ParsedSettings config) {
        return HiddenFieldSettings.from(config, EXCLUDE);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        List<FieldPath> included = FieldPath.parseAll(config.getString(INCLUDE));
        if (!included.isEmpty()) {
            keepOnly(included, row);
        }
        for (FieldPath field : FieldPath.parseAll(config.getString(EXCLUDE))) {
            row.at(field.parent()).edit(layout -> layout.remove(field.name()::equalsIgnoreCase));
        }
    }

    private static void keepOnly(List<FieldPath> paths, FieldRule object) {
        Map<String, List<FieldPath>> below = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (FieldPath path : paths) {
            List<String> names = path.names();
            below.computeIfAbsent(names.get(0), unused -> new ArrayList<>())
                    .add(new FieldPath(names.subList(1, names.size())));
        }
        object.edit(layout -> layout.remove(name -> !below.containsKey(name)));
        below.forEach((name, rest) -> {
            boolean whole = rest.stream().anyMatch(path -> path.names().isEmpty());
            if (!whole) {
                keepOnly(rest, object.at(new FieldPath(List.of(name))));
            }
        });
    }
}
