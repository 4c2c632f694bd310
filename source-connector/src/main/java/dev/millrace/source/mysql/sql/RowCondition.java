package dev.millrace.source.mysql.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL condition on one row.
 *
 * @param sql in parentheses, which nothing in it can close
 * @param words in lower case; among them is every column that it reads
 */
public record RowCondition(String sql, Set<String> words) {
    public static final RowCondition ALWAYS = new RowCondition("TRUE", Set.of());

    /**
     * Reads a condition as a user wrote it.
     *
     * @throws IllegalArgumentException with the remedy
     */
    public static RowCondition parse(String text) {
        if (text.isBlank()) {
            return ALWAYS;
        }
        try {
            return new RowCondition("(" + text.strip() + ")", words(text));
        } catch (UnexpectedSqlException e) {
            throw new IllegalArgumentException(
                    "It must be one SQL expression, with its quotes and parentheses closed"
                            + " and without comments or semicolons.",
                    e);
        }
    }

    private static Set<String> words(String text) {
        SqlTokenizer tokens = new SqlTokenizer(text, 0);
        Set<String> words = new HashSet<>();
        List<String> keys = new ArrayList<>();
        int depth = 0;
        int end = 0;
        for (SqlToken token = tokens.next(); token.kind() != SqlToken.Kind.END; token = tokens.next()) {
            String key = token.key();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
            if (depth < 0 || !text.substring(end, token.start()).isBlank()) {
                throw new UnexpectedSqlException();
            }
            keys.add(key);
            if (token.kind() == SqlToken.Kind.WORD || token.kind() == SqlToken.Kind.QUOTED_NAME) {
                words.add(tokens.text(token).toLowerCase(Locale.ROOT));
            }

            end = token.end();
        }
        if (depth != 0 || !text.substring(end).isBlank()) {
            throw new UnexpectedSqlException();
        }
        for (int at = 0; at < keys.size(); at++) {
            boolean isSubquery = keys.get(at).matches("SELECT|TABLE");
            refuse(isSubquery ? keys.get(at) : Nondeterminism.at(i -> i < keys.size() ? keys.get(i) : "", at));
        }
        return words;
    }

    private static void refuse(@Nullable String word) {
        if (word != null) {
            throw new IllegalArgumentException("With " + word + " its result could change while the row does not, and"
                    + " documents would go stale. Use only the row's own columns, and filter by time in searches.");
        }
    }
}
