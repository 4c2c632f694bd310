package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import dev.millrace.source.api.SurveyedTable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What of a database goes into the index, and what stays out.
 *
 * @param documents the statement of each document, by its root table
 * @param leftOut why each table is left out that the user did not pass over
 * @param hiddenColumns the columns that look like secrets, by table
 */
record TableChoice(
        List<SurveyedTable> tables,
        Map<SurveyedTable, String> documents,
        Map<String, String> leftOut,
        Map<String, List<String>> hiddenColumns) {
    /** If no table and no document is named, it takes every table that can be captured. */
    static TableChoice of(
            MySqlOptions.Database database, List<String> named, List<String> roots, SecretColumns secrets) {
        Map<SurveyedTable, String> documents = new LinkedHashMap<>();
        Set<SurveyedTable> read = new LinkedHashSet<>();
        for (String name : roots) {
            SurveyedTable root = require(database, name, secrets);
            SelectDraft draft = new SelectDraft(root, database.tables(), secrets);
            documents.put(root, draft.sql());
            read.addAll(draft.tables());
        }
        Set<SurveyedTable> tables = new LinkedHashSet<>();
        Map<String, String> leftOut = new TreeMap<>();
        if (named.stream().anyMatch(name -> name.strip().equals("*")) || (named.isEmpty() && roots.isEmpty())) {
            database.tables()
                    .forEach(table -> obstacle(table, secrets)
                            .ifPresentOrElse(why -> leftOut.put(table.name(), why), () -> tables.add(table)));
        } else {
            named.forEach(name -> tables.add(require(database, name, secrets)));
        }
        tables.removeAll(documents.keySet()); // A document takes its root's index.
        read.addAll(tables);
        Map<String, List<String>> hidden = new TreeMap<>();
        read.forEach(table -> hidden.put(table.name(), secrets.in(table)));
        hidden.values().removeIf(List::isEmpty);
        return new TableChoice(List.copyOf(tables), documents, leftOut, hidden);
    }

    boolean isEmpty() {
        return tables.isEmpty() && documents.isEmpty();
    }

    private static Optional<String> obstacle(SurveyedTable table, SecretColumns secrets) {
        return Optional.ofNullable(table.problem())
                .or(() -> secrets.in(table).stream()
                        .filter(table.key()::contains)
                        .findFirst()
                        .map(column -> "Its key looks like a secret. If it is none, give --keep-column " + table.name()
                                + "." + column + "."));
    }

    private static SurveyedTable require(MySqlOptions.Database database, String typed, SecretColumns secrets) {
        List<String> names = database.tables().stream().map(SurveyedTable::name).toList();
        String unqualified = typed.strip().replaceFirst("(?iu)^`?" + Pattern.quote(database.name()) + "`?\\.", "");
        String name = Names.find(typed, names)
                .or(() -> Names.find(unqualified, names))
                .orElseThrow(() -> new CommandException(database.name() + " has no table " + unqualified
                        + " that the user can see." + Names.suggestion(unqualified, names)));
        SurveyedTable table = database.tables().get(names.indexOf(name));
        obstacle(table, secrets).ifPresent(why -> {
            throw new CommandException("Cannot take " + name + ". " + why);
        });
        return table;
    }
}
