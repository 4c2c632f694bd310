package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of a document's settings. A name is bare or in backticks. Each refusal shows the right form. */
final class DocumentSyntax {
    private static final String NAME = "\\s*+(`(?:[^`]++|``)++`|[^\\s`,.=]++)\\s*+";
    private static final Pattern TABLE = item(NAME + "\\." + NAME, "$");
    private static final Pattern COLUMN = item(NAME, ",|$");
    private static final Pattern MATCH = item(NAME + "=" + NAME, ",|and\\s|$");
    private static final Pattern SORT = item(NAME + "(?:asc|(desc))?\\s*+", ",|$");

    private DocumentSyntax() {}

    static TableId table(String text) {
        return list(text, TABLE, "Write db.table.", found -> new TableId(name(found, 1), name(found, 2)))
                .get(0);
    }

    static List<String> columns(String text) {
        return list(text, COLUMN, "Write columns with commas between, as in: id, name", found -> name(found, 1));
    }

    static List<String> oneColumn(String text) {
        List<String> columns = columns(text);
        if (columns.size() > 1) {
            throw new IllegalArgumentException("Name one column, or use columns to embed objects.");
        }
        return columns;
    }

    static List<Match> matches(String text) {
        String form = "Write a column of the table above, =, and a column of this one, as in: id = order_id."
                + " Put AND between several.";
        return list(text, MATCH, form, found -> new Match(name(found, 1), name(found, 2)));
    }

    static List<Sort> order(String text) {
        String form = "Write columns as after ORDER BY, as in: position, created_at DESC";
        return list(text, SORT, form, found -> new Sort(name(found, 1), found.group(2) != null));
    }

    private static Pattern item(String form, String separator) {
        return Pattern.compile("\\G" + form + "(?:" + separator + ")", Pattern.CASE_INSENSITIVE);
    }

    private static <T> List<T> list(String text, Pattern item, String form, Function<MatchResult, T> read) {
        List<T> items = new ArrayList<>();
        int end = 0;
        for (Matcher found = item.matcher(text); found.find(); end = found.end()) {
            items.add(read.apply(found));
        }
        if (items.isEmpty() || end < text.length()) {
            throw new IllegalArgumentException(form);
        }
        return items;
    }

    private static String name(MatchResult found, int group) {
        String name = found.group(group);
        return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
    }
}
