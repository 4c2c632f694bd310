package dev.millrace.source.mysql.sql;

import org.jspecify.annotations.Nullable;

/**
 * A clause of an ALTER TABLE that adds a column with NULL in every row, or that declares a column anew. Whether the
 * latter changes any value depends on what the column was before.
 *
 * @param charset the words that choose its charset and collation, or "" if it takes the table's
 * @param nullable false if it says NOT NULL
 * @param fillsNulls whether the server would replace a NULL in the column, instead of keeping or refusing it
 * @param after the column that it is put after, "" for FIRST, or null if the clause names no place
 */
public record ColumnClause(
        Action action,
        String name,
        DeclaredType type,
        String charset,
        boolean nullable,
        boolean fillsNulls,
        boolean autoIncrement,
        @Nullable String after) {
    static final ColumnClause TABLE_CHARSET =
            new ColumnClause(Action.SET_TABLE_CHARSET, "", DeclaredType.NONE, "", true, false, false, null);

    public enum Action {
        ADD,
        ADD_IF_ABSENT,
        MODIFY,
        /** Sets the charset of the columns that are declared without one from now on. */
        SET_TABLE_CHARSET
    }

    public boolean adds() {
        return action == Action.ADD || action == Action.ADD_IF_ABSENT;
    }
}
