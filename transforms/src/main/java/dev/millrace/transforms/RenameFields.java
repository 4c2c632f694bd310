package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Gives fields new names. */
public final class RenameFields<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String RENAMES = "renames";

    @Override
    void define(TransformSettings settings) {
        settings.required(
                RENAMES,
                list -> parse(list, new FieldRule(OnInvalid.FAIL)),
                "Pairs of `old:new`, separated by commas. A nested field stays in its object.");
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        parse(config.text(RENAMES), row);
    }

    private static void parse(String list, FieldRule row) {
        Map<FieldRule, Map<String, String>> byObject = new HashMap<>();
        for (String item : SettingParsers.requireSome(SettingParsers.items(list, '`'))) {
            List<String> pair = SettingParsers.split(item, ':', '`');
            if (pair.size() != 2) {
                throw new IllegalArgumentException("'" + item + "' is not of the form old:new.");
            }
            FieldPath old = FieldPath.parse(pair.get(0));
            String name = old.nameBeside(FieldPath.parse(pair.get(1)));
            Map<String, String> renames = byObject.computeIfAbsent(
                    row.at(old.parent()), unused -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
            if (renames.containsKey(old.name())) {
                throw new IllegalArgumentException("'" + old + "' is renamed twice.");
            } else if (renames.containsValue(name)) {
                throw new IllegalArgumentException("Two fields are renamed to '" + name + "'.");
            }
            renames.put(old.name(), name);
        }
        byObject.forEach((rule, renames) -> rule.edit(fields -> fields.rename(renames)));
    }
}
