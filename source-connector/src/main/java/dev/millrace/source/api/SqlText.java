package dev.millrace.source.api;

import dev.millrace.source.mysql.sql.NamedQuery;
import dev.millrace.source.mysql.sql.SqlToken;
import dev.millrace.source.mysql.sql.SqlToken.Kind;
import dev.millrace.source.mysql.sql.SqlTokenizer;
import dev.millrace.source.mysql.sql.UnexpectedSqlException;
import java.util.List;

/** Reads a user's SQL as the polling source does. Faulty SQL causes an {@link IllegalArgumentException}. */
public final class SqlText {
    private SqlText() {}

    /** Returns the name of each {@code :name} parameter, if the text is one query that the source can poll. */
    public static List<String> parameterNames(String query) {
        return NamedQuery.parse(query).names();
    }

    /**
     * Returns a text of the same length in which a search finds only code. Comments become blanks, strings become runs
     * of quotes, and quoted names lose the marks that would pass for a parameter or a statement's end.
     */
    public static String mask(String sql) {
        // The tokenizer would stop at the first semicolon.
        SqlTokenizer tokens = new SqlTokenizer(sql.replace(';', ','), 0);
        StringBuilder masked = new StringBuilder();
        try {
            for (SqlToken token = tokens.next(); token.kind() != Kind.END; token = tokens.next()) {
                String text = sql.substring(token.start(), token.end());
                masked.append(" ".repeat(token.start() - masked.length()));
                switch (token.kind()) {
                    case STRING -> masked.append("'".repeat(text.length()));
                    case QUOTED_NAME -> masked.append(text.replaceAll("[?:;]", "_"));
                    default -> masked.append(text);
                }
            }
        } catch (UnexpectedSqlException e) {
            throw new IllegalArgumentException("A quote or a comment is not closed.", e);
        }
        return masked + " ".repeat(sql.length() - masked.length());
    }
}
