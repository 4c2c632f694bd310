package dev.millrace.cli.init;

import static dev.millrace.source.api.SurveyedTable.quote;
import static java.util.stream.Collectors.joining;

import dev.millrace.source.api.SurveyedTable;
import dev.millrace.source.api.SurveyedTable.Reference;
import dev.millrace.source.api.SurveyedTable.TypedColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Drafts a document's statement from the foreign keys. It has the root's columns, an object for each row that the root points
 * to, and a list for each table that points to the root. The rows of a list have objects for what they point to in turn.
 */
final class SelectDraft {
    /** Nobody searches these in a related row, and they can be large. */
    private static final Pattern BULKY =
            Pattern.compile(".*(blob|geometry.*|linestring|polygon)|geomcollection|multipoint|vector");

    private static final String INDENT = "       ";

    private final Map<String, SurveyedTable> tables = new TreeMap<>();
    private final SecretColumns secrets;
    private final Set<String> aliases = new HashSet<>();
    private final Set<SurveyedTable> used = new LinkedHashSet<>();
    private final String sql;

    SelectDraft(SurveyedTable root, List<SurveyedTable> all, SecretColumns secrets) {
        this.secrets = secrets;
        all.stream()
                .filter(table -> table.isReadable() && isSafe(table.name()))
                .forEach(table -> tables.put(table.name(), table));
        String alias = alias(root);
        Set<String> fields = new HashSet<>();
        List<String> items = new ArrayList<>();
        for (TypedColumn column : shown(root)) {
            Names.unique(column.name(), fields);
            items.add(alias + "." + quote(column.name()));
        }
        for (Reference reference : usable(root)) {
            items.add(parent(reference, alias, INDENT) + " AS " + quote(Names.unique(nameOf(reference), fields)));
        }
        for (SurveyedTable child : tables.values()) {
            List<Reference> toRoot = usable(child).stream()
                    .filter(reference -> reference.parent().equals(root.name()))
                    .toList();
            for (Reference reference : toRoot) {
                String name = toRoot.size() == 1 && !child.equals(root)
                        ? listName(child, reference)
                        : child.name() + "_by_" + roleOf(reference);
                items.add(children(child, reference, alias) + " AS " + quote(Names.unique(name, fields)));
            }
        }
        sql = "SELECT " + String.join(",\n" + INDENT, items) + "\n  FROM " + quote(root.name()) + " " + alias + ";\n";
    }

    String sql() {
        return sql;
    }

    /** The tables that the statement selects from, with the root first. */
    Set<SurveyedTable> tables() {
        return used;
    }

    /** Connect would take a name that holds <code>${</code> for a placeholder. */
    static boolean isSafe(String name) {
        return !name.contains("${");
    }

    private String parent(Reference reference, String childAlias, String indent) {
        SurveyedTable parent = Objects.requireNonNull(tables.get(reference.parent()));
        String alias = alias(parent);
        return subquery(
                object(members(parent, alias, List.of()), indent),
                parent,
                alias,
                join(reference, childAlias, alias),
                indent);
    }

    private String children(SurveyedTable child, Reference toRoot, String rootAlias) {
        String alias = alias(child);
        String condition = join(toRoot, alias, rootAlias);
        Optional<Reference> across = farSide(child, toRoot);
        if (across.isPresent()) {
            SurveyedTable far = Objects.requireNonNull(tables.get(across.get().parent()));
            String farAlias = alias(far);
            return "(SELECT JSON_ARRAYAGG(" + object(members(far, farAlias, List.of()), INDENT) + ")\n"
                    + INDENT + "   FROM " + quote(child.name()) + " " + alias + "\n"
                    + INDENT + "   JOIN " + quote(far.name()) + " " + farAlias + " ON "
                    + join(across.get(), alias, farAlias) + "\n"
                    + INDENT + "  WHERE " + condition + ")";
        }
        Map<String, String> members = members(child, alias, toRoot.columns());
        Set<String> fields = new HashSet<>();
        members.keySet().forEach(name -> Names.unique(name, fields));
        for (Reference reference : usable(child)) {
            if (!reference.equals(toRoot)) {
                members.put(
                        Names.unique(nameOf(reference), fields),
                        "\n" + INDENT.repeat(2) + parent(reference, alias, INDENT.repeat(2)));
            }
        }
        String object = object(members.isEmpty() ? members(child, alias, List.of()) : members, INDENT);
        boolean isSingle = !child.key().isEmpty() && toRoot.columns().containsAll(child.key());
        return subquery(isSingle ? object : "JSON_ARRAYAGG(" + object + ")", child, alias, condition, INDENT);
    }

    /** If the table only links the root to another, this is its reference to that one. */
    private Optional<Reference> farSide(SurveyedTable link, Reference toRoot) {
        List<Reference> others = usable(link).stream()
                .filter(reference -> !reference.equals(toRoot))
                .toList();
        boolean onlyLinks = others.size() == 1
                && link.columns().stream()
                        .allMatch(column -> toRoot.columns().contains(column.name())
                                || others.get(0).columns().contains(column.name())
                                || link.key().equals(List.of(column.name()))
                                || column.name().matches("(?i)(created|updated)_(at|on)|last_update"));
        return onlyLinks ? Optional.of(others.get(0)) : Optional.empty();
    }

    private String listName(SurveyedTable child, Reference toRoot) {
        return farSide(child, toRoot).map(Reference::parent).orElse(child.name());
    }

    private Map<String, String> members(SurveyedTable table, String alias, List<String> without) {
        Map<String, String> members = new LinkedHashMap<>();
        shown(table).stream()
                .filter(column -> !without.contains(column.name())
                        && !BULKY.matcher(column.type()).matches())
                .forEach(column -> members.put(column.name(), " " + alias + "." + quote(column.name())));
        return members;
    }

    private List<TypedColumn> shown(SurveyedTable table) {
        List<String> hidden = secrets.in(table);
        return table.columns().stream()
                .filter(column -> isSafe(column.name()) && !hidden.contains(column.name()))
                .toList();
    }

    private List<Reference> usable(SurveyedTable child) {
        return child.references().stream()
                .filter(reference -> tables.containsKey(reference.parent()))
                .filter(reference -> isSafe(reference.columns() + " " + reference.parentColumns()))
                .distinct()
                .toList();
    }

    /** An alias is one letter and perhaps a number, which no server reserves. */
    private String alias(SurveyedTable table) {
        used.add(table);
        String letters = table.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "") + "t";
        return Names.unique(letters.substring(0, 1), aliases);
    }

    /** {@code maker_id} gives {@code maker}. A column without such an ending has taken its name, as in {@code owner_users}. */
    private static String nameOf(Reference reference) {
        String role = roleOf(reference);
        if (!reference.columns().contains(role)) {
            return role;
        }
        boolean isNamesake = reference.parent().regionMatches(true, 0, role, 0, role.length());
        return isNamesake ? reference.parent() : role + "_" + reference.parent();
    }

    private static String roleOf(Reference reference) {
        return reference.columns().size() == 1
                ? reference.columns().get(0).replaceFirst("(?<=.)(_(id|ID|code|key|no|fk)|(?<=[a-z])I[dD])$", "")
                : reference.parent();
    }

    private static String subquery(String value, SurveyedTable table, String alias, String condition, String indent) {
        return "(SELECT " + value + "\n" + indent + "   FROM " + quote(table.name()) + " " + alias + "\n" + indent
                + "  WHERE " + condition + ")";
    }

    private static String object(Map<String, String> members, String indent) {
        return members.entrySet().stream()
                .map(member -> "\n" + indent + "     '"
                        + member.getKey().replace("\\", "\\\\").replace("'", "''") + "'," + member.getValue())
                .collect(joining(",", "JSON_OBJECT(", ")"));
    }

    private static String join(Reference reference, String childAlias, String parentAlias) {
        return IntStream.range(0, reference.columns().size())
                .mapToObj(i -> childAlias + "." + quote(reference.columns().get(i)) + " = " + parentAlias + "."
                        + quote(reference.parentColumns().get(i)))
                .collect(joining(" AND "));
    }
}
