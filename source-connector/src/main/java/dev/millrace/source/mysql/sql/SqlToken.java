package dev.millrace.source.mysql.sql;

/**
 * A piece of a statement.
 *
 * @param key what grammar is matched against: a bare ASCII word in upper case, or a symbol; otherwise ""
 * @param start where it starts in the statement, at its quote if it has one
 */
public record SqlToken(Kind kind, String key, int start, int end) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        SYMBOL,
        END
    }
}
