package dev.millrace.cli.migrate;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [[rule]]}, as the river understands it.
 *
 * @param filter the columns to keep, or null for all
 */
record RiverRule(
        ConfigSection section,
        RiverTable table,
        Mapping mapping,
        @Nullable List<String> filter,
        String pipeline) {
    /** The part of a rule that a later wildcard rule overwrites. */
    record Mapping(String index, String type, List<String> id, String parent, Fields fields) {}

    /** The {@code [rule.field]} block. All names are those of columns, except the values of {@code renames}. */
    record Fields(Map<String, String> renames, List<String> lists, List<String> dates) {}

    static RiverRule read(ConfigSection section) {
        RiverTable table = RiverTable.of(section.require("schema"), section.require("table"));
        if (table.isWildcard() && section.text("index").isEmpty()) {
            throw section.failure("A rule with a wildcard needs an index.");
        }
        String index = section.text("index").orElse(table.name()).toLowerCase(Locale.ROOT);
        String type = section.text("type").orElse(index).toLowerCase(Locale.ROOT);
        Mapping mapping = new Mapping(
                index, type, section.texts("id"), section.text("parent").orElse(""), fields(section));
        if (!table.isWildcard()) {
            List<String> filter = section.has("filter") ? section.texts("filter") : null;
            return new RiverRule(
                    section, table, mapping, filter, section.text("pipeline").orElse(""));
        }
        section.noteDiffers(
                "The river ignores it on a wildcard rule, so the index has every column, and still will. To hide"
                        + " columns, set the source's column.exclude.list.",
                "filter");
        section.noteNotNeeded(
                "The river ignores it on a wildcard rule. To use it, set the pipeline of the sink's target.",
                "pipeline");
        return new RiverRule(section, table, mapping, null, "");
    }

    RiverRule overwrittenBy(RiverRule wildcard) {
        return new RiverRule(section, table, wildcard.mapping, filter, pipeline);
    }

    private static Fields fields(ConfigSection section) {
        Fields fields = new Fields(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
        section.table("field").forEach((column, value) -> {
            String[] parts = value.text().split(",", -1);
            if (!parts[0].isEmpty() && !parts[0].equals(column)) {
                if (fields.renames.containsValue(parts[0])) {
                    throw value.failure("Two columns are renamed to " + parts[0] + ". Keep one.");
                }
                fields.renames.put(column, parts[0]);
            }
            switch (parts.length == 2 ? parts[1] : "") {
                case "list" -> fields.lists.add(column);
                case "date" -> fields.dates.add(column);
                default -> {
                    if (parts.length > 1) {
                        section.noteNotNeeded("The river ignores the modifier of " + column + ".", "field");
                    }
                }
            }
        });
        if (!fields.dates.isEmpty()) {
            section.noteDiffers(
                    "The river left an UNSIGNED column a number despite the modifier date. If one of " + fields.dates
                            + " is UNSIGNED, take it out of the transform's dates.",
                    "field");
        }
        return fields;
    }
}
