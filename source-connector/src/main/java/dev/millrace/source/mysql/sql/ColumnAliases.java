package dev.millrace.source.mysql.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the names under which queries select a column, or a value that is computed from it. It goes by names alone, so
 * another table's column of the same name counts too.
 */
public final class ColumnAliases {
    private static final Set<String> AFTER_SELECT_LIST = Set.of("FROM", "WHERE", "UNION", "EXCEPT", "INTERSECT");

    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** The state of the reading between one pair of parentheses, or outside all of them. */
    private static final class Level {
        /** The names of the first SELECT's items, which also name those of the later SELECTs of a UNION. */
        final List<String> columns = new ArrayList<>();

        boolean isQuery;
        boolean inSelectList;
        int position;
        int itemStart;
        /** The current item's alias, or else its column. It is empty after an operator or a parenthesis. */
        String itemName = "";

        boolean itemUsesColumn;
        boolean yieldsColumn;
    }

    private ColumnAliases() {}

    /** The queries may read each other, as views do. The result has the column's own name too, and ignores letter case. */
    public static Set<String> of(String column, List<String> queries) {
        ColumnAliases aliases = new ColumnAliases();
        aliases.names.add(column);
        // An alias is often used before the derived table that defines it, so one reading is not enough.
        for (int known = 0; known < aliases.names.size(); ) {
            known = aliases.names.size();
            queries.forEach(aliases::read);
        }
        return aliases.names;
    }

    private void read(String sql) {
        SqlTokenizer tokenizer = new SqlTokenizer(sql, 0);
        Deque<Level> open = new ArrayDeque<>(List.of(new Level()));
        for (SqlToken token = tokenizer.next(); token.kind() != SqlToken.Kind.END; token = tokenizer.next()) {
            Level level = open.element();
            String key = token.key();
            if (key.equals("(")) {
                open.push(new Level());
            } else if (key.equals(")") && open.size() > 1) {
                endItem(open.pop(), sql, token.start());
                open.element().itemUsesColumn |= level.isQuery ? level.yieldsColumn : level.itemUsesColumn;
                open.element().itemName = "";
            } else if (key.equals("SELECT")) {
                level.isQuery = true;
                level.inSelectList = true;
                beginItem(level, 0, token);
            } else if (level.inSelectList && (key.equals(",") || AFTER_SELECT_LIST.contains(key))) {
                endItem(level, sql, token.start());
                level.inSelectList = key.equals(",");
                beginItem(level, level.position + 1, token);
            } else {
                level.itemName = token.kind() == SqlToken.Kind.SYMBOL ? "" : tokenizer.text(token);
                level.itemUsesColumn |= token.kind() != SqlToken.Kind.STRING && names.contains(level.itemName);
            }
        }
        endItem(open.element(), sql, sql.length());
    }

    private static void beginItem(Level level, int position, SqlToken after) {
        level.position = position;
        level.itemStart = after.end();
        level.itemUsesColumn = false;
    }

    private void endItem(Level level, String sql, int end) {
        if (!level.inSelectList) {
            return;
        }
        // The server names an expression without an alias by its text.
        String text = sql.substring(level.itemStart, end).strip();
        if (level.position == level.columns.size()) {
            level.columns.add(level.itemName.isEmpty() ? text : level.itemName);
        }
        if (level.itemUsesColumn) {
            level.yieldsColumn = true;
            names.addAll(List.of(text, level.columns.get(level.position)));
        }
    }
}
