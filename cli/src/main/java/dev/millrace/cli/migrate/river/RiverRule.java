package dev.millrace.cli.migrate.river;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One {@code [[rule]]}, as the river understands it.
 *
 * @param filter null keeps every column
 */
record RiverRule(
        ConfigSection options,
        RiverTable entry,
        String index,
        String type,
        List<String> id,
        String parent,
        Fields fields,
        @Nullable List<String> filter,
        String pipeline) {
    /** The {@code [rule.field]} block. Every name but those on the right of {@code renames} is a column's. */
    record Fields(Map<String, String> renames, List<String> lists, List<String> dates) {}

    static RiverRule read(ConfigSection options) {
        RiverTable entry = RiverTable.of(options.require("schema"), options.require("table"));
        if (entry.isWildcard() && options.text("index").isEmpty()) {
            throw options.spot().failure("A rule with a wildcard needs an index.");
        }
        String index = options.text("index").orElse(entry.table()).toLowerCase(Locale.ROOT);
        if (entry.isWildcard()) {
            options.note(
                    DIFFERS,
                    "The river ignores it on a wildcard rule, so the index has every column, and still will. To hide"
                            + " columns, set the source's column.exclude.list.",
                    "filter");
            options.note(
                    NOT_NEEDED,
                    "The river ignores it on a wildcard rule. To use it, set the pipeline of the sink's target.",
                    "pipeline");
        }
        return new RiverRule(
                options,
                entry,
                index,
                options.text("type").orElse(index).toLowerCase(Locale.ROOT),
                options.texts("id"),
                options.text("parent").orElse(""),
                fields(options),
                entry.isWildcard()
                        ? null
                        : options.take("filter").map(ConfigNode::texts).orElse(null),
                entry.isWildcard() ? "" : options.text("pipeline").orElse(""));
    }

    /** A wildcard rule that comes later overwrites all but the filter and the pipeline. */
    RiverRule overwrittenBy(RiverRule wildcard) {
        return new RiverRule(
                options,
                entry,
                wildcard.index,
                wildcard.type,
                wildcard.id,
                wildcard.parent,
                wildcard.fields,
                filter,
                pipeline);
    }

    private static Fields fields(ConfigSection options) {
        Fields fields = new Fields(new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>());
        options.table("field").forEach((column, value) -> {
            String[] parts = value.text().split(",", -1);
            if (!parts[0].isEmpty() && !parts[0].equals(column)) {
                if (fields.renames.containsValue(parts[0])) {
                    throw value.spot().failure("Two columns are renamed to " + parts[0] + ". Keep one.");
                }
                fields.renames.put(column, parts[0]);
            }
            switch (parts.length == 2 ? parts[1] : "") {
                case "list" -> fields.lists.add(column);
                case "date" -> fields.dates.add(column);
                default -> {
                    if (parts.length > 1) {
                        options.note(NOT_NEEDED, "The river ignores the modifier of " + column + ".", "field");
                    }
                }
            }
        });
        if (!fields.dates.isEmpty()) {
            options.note(
                    DIFFERS,
                    "The river left an UNSIGNED column a number despite the modifier date. If one of " + fields.dates
                            + " is UNSIGNED, take it out of the transform's dates.",
                    "field");
        }
        return fields;
    }
}
