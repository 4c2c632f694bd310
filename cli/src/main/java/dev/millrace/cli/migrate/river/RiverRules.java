package dev.millrace.cli.migrate.river;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.transforms.RenameFields;
import dev.millrace.transforms.RiverKey;
import dev.millrace.transforms.RiverValues;
import dev.millrace.transforms.SelectFields;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rule that holds for each table, as the sink's targets and transforms. */
final class RiverRules {
    private final List<RiverTable> sources;
    private final String zone;
    private final Map<String, RiverRule> byEntry = new LinkedHashMap<>();

    RiverRules(List<RiverTable> sources, ZoneId zone) {
        this.sources = sources;
        this.zone = zone.getId();
    }

    /** Rules apply in the file's order, and a table has one. */
    void add(RiverRule rule) {
        RiverTable entry = rule.entry();
        if (sources.stream()
                .noneMatch(source -> entry.isWildcard() ? source.key().equals(entry.key()) : source.covers(entry))) {
            rule.options().dismiss(NOT_CARRIED, "No [[source]] lists " + entry + ", so the river would not start.");
            return;
        }
        RiverRule earlier = byEntry.remove(entry.key());
        if (earlier != null) {
            earlier.options().noteOnWhole(NOT_NEEDED, "A later rule for " + entry + " replaces it.");
        }
        if (entry.isWildcard()) {
            byEntry.replaceAll((key, other) -> isInside(other, rule) ? other.overwrittenBy(rule) : other);
        }
        byEntry.put(entry.key(), rule);
    }

    void setOn(ConnectorDraft source, ConnectorDraft sink) {
        sink.set("index", "${table}").set("id", "${key}");
        Map<String, Set<String>> types = typesByIndex();
        Map<String, RiverRule> byName = new LinkedHashMap<>();
        for (RiverRule rule : byEntry.values()) {
            byName.put(ConnectorDraft.legalName(rule.index()) + "-" + (byName.size() + 1), rule);
        }
        if (!byName.isEmpty()) {
            sink.set("targets", String.join(",", byName.keySet()));
        }
        byName.forEach((name, rule) ->
                setTarget(sink, "targets." + name + ".", rule, types.getOrDefault(rule.index(), Set.of())));
        sink.transform("key", RiverKey.class, "timezone", zone);
        byName.forEach((name, rule) -> addTransforms(sink, name, rule));
        sink.transform("values", RiverValues.class, "timezone", zone);

        String keys = byEntry.values().stream()
                .filter(rule -> !rule.id().isEmpty())
                .map(rule -> tables(rule) + ":" + String.join(",", rule.id()))
                .collect(Collectors.joining(";"));
        if (!keys.isEmpty()) {
            source.set("message.key.columns", keys);
        }
    }

    /** A table without a rule has an index and a type of its own name. */
    private Map<String, Set<String>> typesByIndex() {
        Map<String, Set<String>> types = new HashMap<>();
        byEntry.values()
                .forEach(rule -> types.computeIfAbsent(rule.index(), index -> new HashSet<>())
                        .add(rule.type()));
        sources.stream()
                .filter(source -> !byEntry.containsKey(source.key()))
                .map(source -> source.table().toLowerCase(Locale.ROOT))
                .forEach(table ->
                        types.computeIfAbsent(table, index -> new HashSet<>()).add(table));
        return types;
    }

    private void setTarget(ConnectorDraft sink, String prefix, RiverRule rule, Set<String> typesOfIndex) {
        if (Stream.of(rule.index(), rule.type(), rule.pipeline()).anyMatch(text -> text.contains("${"))) {
            throw rule.options().spot().failure("An index, type or pipeline cannot have ${ in its name.");
        }
        sink.set(prefix + "tables", tables(rule)).set(prefix + "index", rule.index());
        if (typesOfIndex.size() > 1) {
            sink.set(prefix + "id", rule.type() + "-${key}");
            rule.options()
                    .noteOnWhole(
                            DIFFERS,
                            ("The index %s had several types, which Elasticsearch no longer has. So that equal ids do not"
                                            + " overwrite each other, these begin with \"%s-\". If no two types share an id,"
                                            + " remove the sink's %sid.")
                                    .formatted(rule.index(), rule.type(), prefix));
        } else {
            rule.options().note(NOT_NEEDED, "Elasticsearch no longer has types.", "type");
        }
        if (!rule.pipeline().isEmpty()) {
            sink.set(prefix + "pipeline", rule.pipeline());
        }
        if (!rule.parent().isEmpty()) {
            String field = rule.fields().renames().getOrDefault(rule.parent(), rule.parent());
            if (field.matches("(?s).*[{}|].*")) {
                throw rule.options().spot().failure("The parent's field cannot have { } or | in its name.");
            }
            sink.set(prefix + "routing", "${row." + field + "}");
            rule.options()
                    .note(
                            DIFFERS,
                            "Elasticsearch no longer has _parent. Children are routed by " + field + ", which stays in"
                                    + " the document. For has_child queries, add a join field as docs/sink.md shows.",
                            "parent");
        }
    }

    private void addTransforms(ConnectorDraft sink, String name, RiverRule rule) {
        String tables = tables(rule);
        RiverRule.Fields fields = rule.fields();
        if (rule.filter() != null) {
            List<String> kept = new ArrayList<>(rule.filter());
            if (!rule.parent().isEmpty()) {
                kept.add(rule.parent());
            }
            // No column's name ends in a space, so that keeps none.
            String include = names(kept.isEmpty() ? List.of("none ") : kept);
            sink.transform(name + "-filter", SelectFields.class, "tables", tables, "include", include);
        }
        if (!fields.lists().isEmpty() || !fields.dates().isEmpty()) {
            sink.transform(
                    name + "-modify",
                    RiverValues.class,
                    "tables",
                    tables,
                    "timezone",
                    zone,
                    "lists",
                    names(fields.lists()),
                    "dates",
                    names(fields.dates()));
        }
        if (!fields.renames().isEmpty()) {
            String renames = fields.renames().entrySet().stream()
                    .map(rename -> quoted(rename.getKey()) + ":" + quoted(rename.getValue()))
                    .collect(Collectors.joining(", "));
            sink.transform(name + "-rename", RenameFields.class, "tables", tables, "renames", renames);
        }
    }

    /** A wildcard leaves out the tables that have a rule of their own. */
    private String tables(RiverRule rule) {
        return byEntry.values().stream()
                        .filter(other -> isInside(other, rule))
                        .map(other -> "(?!" + other.entry().pattern() + "$)")
                        .collect(Collectors.joining())
                + rule.entry().pattern();
    }

    private static boolean isInside(RiverRule exact, RiverRule wildcard) {
        return wildcard.entry().isWildcard()
                && !exact.entry().isWildcard()
                && wildcard.entry().covers(exact.entry());
    }

    private static String names(Collection<String> columns) {
        return columns.stream().distinct().map(RiverRules::quoted).collect(Collectors.joining(", "));
    }

    private static String quoted(String name) {
        return name.matches("[\\w@-]+") ? name : "`" + name.replace("`", "``") + "`";
    }
}
