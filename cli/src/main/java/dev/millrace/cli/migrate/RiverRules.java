package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.RiverRule.Mapping;
import dev.millrace.transforms.RenameFields;
import dev.millrace.transforms.RiverKey;
import dev.millrace.transforms.RiverValues;
import dev.millrace.transforms.SelectFields;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the rule that holds for each table, and turns those rules into the sink's targets and transforms. */
final class RiverRules {
    private final List<RiverTable> sources;
    private final String zone;
    private final Map<String, RiverRule> rulesByTable = new LinkedHashMap<>();

    RiverRules(List<RiverTable> sources, ZoneId zone) {
        this.sources = sources;
        this.zone = zone.getId();
    }

    /** Adds the file's next rule, which replaces an earlier one for the same table. */
    void add(RiverRule rule) {
        RiverTable table = rule.table();
        if (sources.stream()
                .noneMatch(source -> table.isWildcard() ? source.key().equals(table.key()) : source.covers(table))) {
            rule.section().dismissAsNotCarried("No [[source]] lists " + table + ", so the river would not start.");
            return;
        }
        RiverRule earlier = rulesByTable.remove(table.key());
        if (earlier != null) {
            earlier.section().noteNotNeeded("A later rule for " + table + " replaces it.");
        }
        if (table.isWildcard()) {
            rulesByTable.replaceAll((key, other) -> isInside(other, rule) ? other.overwrittenBy(rule) : other);
        }
        rulesByTable.put(table.key(), rule);
    }

    void setOn(ConnectorDraft source, ConnectorDraft sink) {
        sink.set("index", "${table}").set("id", "${key}");

        Map<String, RiverRule> byName = new LinkedHashMap<>();
        for (RiverRule rule : rulesByTable.values()) {
            byName.put(ConnectorDraft.legalName(rule.mapping().index()) + "-" + (byName.size() + 1), rule);
        }
        if (!byName.isEmpty()) {
            sink.set("targets", String.join(",", byName.keySet()));
        }
        byName.forEach((name, rule) -> setTarget(sink, "targets." + name + ".", rule));
        sink.transform("key", RiverKey.class, "timezone", zone);
        byName.forEach((name, rule) -> addTransforms(sink, name, rule));
        sink.transform("values", RiverValues.class, "timezone", zone);

        String keys = rulesByTable.values().stream()
                .filter(rule -> !rule.mapping().id().isEmpty())
                .map(rule ->
                        tables(rule) + ":" + String.join(",", rule.mapping().id()))
                .collect(Collectors.joining(";"));
        if (!keys.isEmpty()) {
            source.set("message.key.columns", keys);
        }
    }

    /** Whether the index has another type too. A table without a rule has an index and a type of its own name. */
    private boolean sharesIndex(Mapping mapping) {
        Stream<String> typesOfRules = rulesByTable.values().stream()
                .map(RiverRule::mapping)
                .filter(other -> other.index().equals(mapping.index()))
                .map(Mapping::type);
        Stream<String> typesOfTables = sources.stream()
                .filter(source -> !rulesByTable.containsKey(source.key()))
                .map(source -> source.name().toLowerCase(Locale.ROOT))
                .filter(mapping.index()::equals);
        return Stream.concat(typesOfRules, typesOfTables).anyMatch(type -> !type.equals(mapping.type()));
    }

    private void setTarget(ConnectorDraft sink, String prefix, RiverRule rule) {
        Mapping mapping = rule.mapping();
        ConfigSection section = rule.section();
        if (Stream.of(mapping.index(), mapping.type(), rule.pipeline()).anyMatch(text -> text.contains("${"))) {
            throw section.failure("An index, type or pipeline cannot have ${ in its name.");
        }
        sink.set(prefix + "tables", tables(rule)).set(prefix + "index", mapping.index());
        if (sharesIndex(mapping)) {
            sink.set(prefix + "id", mapping.type() + "-${key}");
            section.noteDiffers(
                    ("The index %s had several types, which Elasticsearch no longer has. So that equal ids do not"
                                    + " overwrite each other, these begin with \"%s-\". If no two types share an id,"
                                    + " remove the sink's %sid.")
                            .formatted(mapping.index(), mapping.type(), prefix));
        } else {
            section.noteNotNeeded("Elasticsearch no longer has types.", "type");
        }
        if (!rule.pipeline().isEmpty()) {
            sink.set(prefix + "pipeline", rule.pipeline());
        }
        if (!mapping.parent().isEmpty()) {
            String field = mapping.fields().renames().getOrDefault(mapping.parent(), mapping.parent());
            if (field.matches("(?s).*[{}|].*")) {
                throw section.failure("The parent's field cannot have { } or | in its name.");
            }
            sink.set(prefix + "routing", "${row." + field + "}");
            section.noteDiffers(
                    "Elasticsearch no longer has _parent. Children are routed by " + field + ", which stays in"
                            + " the document. For has_child queries, add a join field as docs/sink.md shows.",
                    "parent");
        }
    }

    private void addTransforms(ConnectorDraft sink, String name, RiverRule rule) {
        String tables = tables(rule);
        Mapping mapping = rule.mapping();
        RiverRule.Fields fields = mapping.fields();
        if (rule.filter() != null) {
            List<String> kept = new ArrayList<>(rule.filter());
            if (!mapping.parent().isEmpty()) {
                kept.add(mapping.parent());
            }
            // An empty filter keeps no column. No column's name ends in a space, so this name matches none.
            String include = QuotedText.fields(kept.isEmpty() ? List.of("none ") : kept);
            sink.transform(name + "-filter", SelectFields.class, "tables", tables, "include", include);
        }
        if (!fields.lists().isEmpty() || !fields.dates().isEmpty()) {
            String[] settings = {
                "tables",
                tables,
                "timezone",
                zone,
                "lists",
                QuotedText.fields(fields.lists()),
                "dates",
                QuotedText.fields(fields.dates())
            };
            sink.transform(name + "-modify", RiverValues.class, settings);
        }
        if (!fields.renames().isEmpty()) {
            String renames = fields.renames().entrySet().stream()
                    .map(rename -> QuotedText.field(rename.getKey()) + ":" + QuotedText.field(rename.getValue()))
                    .collect(Collectors.joining(", "));
            sink.transform(name + "-rename", RenameFields.class, "tables", tables, "renames", renames);
        }
    }

    /** Returns the pattern of a rule's tables. A wildcard leaves out the tables that have a rule of their own. */
    private String tables(RiverRule rule) {
        return rulesByTable.values().stream()
                        .filter(other -> isInside(other, rule))
                        .map(other -> "(?!" + other.table().pattern() + "$)")
                        .collect(Collectors.joining())
                + rule.table().pattern();
    }

    private static boolean isInside(RiverRule exact, RiverRule wildcard) {
        return wildcard.table().isWildcard()
                && !exact.table().isWildcard()
                && wildcard.table().covers(exact.table());
    }
}
