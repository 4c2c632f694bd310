package dev.millrace.cli.migrate;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The list between a statement's SELECT and its FROM. */
record SelectItems(SqlFragment list, List<Item> items) {
    private static final String NAME = "(?:`_++`|[\\p{L}_$][\\p{L}\\p{N}_$]*+)";
    private static final Pattern COLUMN = Pattern.compile("(?:" + NAME + "\\s*+\\.\\s*+){0,2}(" + NAME + ")");
    private static final Pattern ALIAS = Pattern.compile("(?i)(?:\\bas\\s*+|(?<=[\\s)]))(" + NAME + "|'++)$");

    /** {@code label} is the name of the item's column in the result. */
    record Item(SqlFragment expression, String label) {}

    static SelectItems of(String sql) {
        SqlFragment whole = SqlFragment.of(sql);
        List<MatchResult> select = whole.outermost("\\bselect(\\s++distinct)?\\b");
        List<MatchResult> from = whole.outermost("(?<![\\w.])from\\b");
        if (select.size() != 1
                || from.size() != 1
                || from.get(0).start() < select.get(0).end()) {
            throw new NotImportableException("Its sql must be one SELECT with a FROM.");
        }
        SqlFragment list = whole.part(select.get(0).end(), from.get(0).start());
        return new SelectItems(
                list, list.items().stream().map(SelectItems::item).toList());
    }

    static boolean isColumn(SqlFragment expression) {
        return COLUMN.matcher(expression.code()).matches();
    }

    Optional<Item> find(String label) {
        return items.stream().filter(item -> item.label.equals(label)).findFirst();
    }

    /** Returns the label of an item that is just this column. */
    Optional<String> labelOf(String column) {
        return items.stream()
                .filter(item -> item.expression.text().equalsIgnoreCase(column))
                .map(Item::label)
                .findFirst();
    }

    /** Returns the statement with more items at the end of the list. */
    String plus(List<String> added) {
        return list.replacedBy(
                list.text() + added.stream().map(item -> ", " + item).collect(Collectors.joining()));
    }

    private static Item item(SqlFragment item) {
        Matcher column = COLUMN.matcher(item.masked()).region(item.start(), item.end());
        Matcher alias = ALIAS.matcher(item.masked()).region(item.start(), item.end());
        if (column.matches()) {
            return new Item(item, unquoted(item.part(column.start(1), column.end(1))));
        } else if (alias.find()) {
            return new Item(item.part(item.start(), alias.start()), unquoted(item.part(alias.start(1), alias.end(1))));
        }
        return new Item(item, item.text());
    }

    private static String unquoted(SqlFragment name) {
        return name.text().replaceAll("^[`'\"]|[`'\"]$", "");
    }
}
