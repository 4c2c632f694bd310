package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.sql.SqlToken.Kind;
import java.util.Locale;

/** Splits SQL as the server does, one token at a time, in a single pass. */
public final class SqlTokenizer {
    static final long ANSI_QUOTES = 1L << 2;
    static final long NO_BACKSLASH_ESCAPES = 1L << 20;

    private static final int LONGEST_KEYWORD = 32;

    private final String sql;
    private final boolean ansiQuotes;
    private final boolean backslashEscapes;
    private int at;
    private boolean inVersionComment;
    private boolean afterQualifier;

    public SqlTokenizer(String sql, long sqlMode) {
        this.sql = sql;
        this.ansiQuotes = (sqlMode & ANSI_QUOTES) != 0;
        this.backslashEscapes = (sqlMode & NO_BACKSLASH_ESCAPES) == 0;
    }

    public SqlToken next() {
        skipBlanks();
        int start = at;
        if (at == sql.length() || sql.charAt(at) == ';') {
            return new SqlToken(Kind.END, "", start, start);
        }
        boolean qualified = afterQualifier;
        afterQualifier = false;
        char first = sql.charAt(at++);
        if (first == '`' || first == '\'' || first == '"') {
            boolean name = first == '`' || (first == '"' && ansiQuotes);
            skipQuoted(first, !name && backslashEscapes);
            return new SqlToken(name ? Kind.QUOTED_NAME : Kind.STRING, "", start, at);
        }
        if (isWordPart(first)) {
            return word(start, qualified);
        }
        // Right after a dot or an @, a reserved word is a name.
        afterQualifier = (first == '.' || first == '@') && isWordPart(charAt(at));
        return new SqlToken(Kind.SYMBOL, String.valueOf(first), start, at);
    }

    /** Steps over the semicolon at which {@link #next} has stopped. Returns false at the end of the text. */
    boolean skipSemicolon() {
        return at < sql.length() && sql.charAt(at++) == ';';
    }

    /** Returns the token's text without its quotes. Backslashes in a string stay as they are. */
    String text(SqlToken token) {
        if (token.kind() != Kind.QUOTED_NAME && token.kind() != Kind.STRING) {
            return sql.substring(token.start(), token.end());
        }
        String quote = sql.substring(token.start(), token.start() + 1);
        return sql.substring(token.start() + 1, token.end() - 1).replace(quote + quote, quote);
    }

    private SqlToken word(int start, boolean qualified) {
        boolean ascii = sql.charAt(start) < 0x80;
        while (isWordPart(charAt(at))) {
            ascii &= sql.charAt(at++) < 0x80;
        }
        boolean keyword = ascii && !qualified && at - start <= LONGEST_KEYWORD;
        return new SqlToken(Kind.WORD, keyword ? sql.substring(start, at).toUpperCase(Locale.ROOT) : "", start, at);
    }

    private void skipQuoted(char quote, boolean escapes) {
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if ((c == '\\' && escapes) || (c == quote && charAt(at) == quote)) {
                at++;
            } else if (c == quote) {
                return;
            }
        }
        throw new UnexpectedSqlException();
    }

    private void skipBlanks() {
        while (at < sql.length()) {
            char c = sql.charAt(at);
            if (c <= ' ') {
                at++;
            } else if (c == '#' || (sql.startsWith("--", at) && charAt(at + 2) <= ' ')) {
                int end = sql.indexOf('\n', at);
                at = end < 0 ? sql.length() : end;
            } else if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
                enterVersionComment();
            } else if (sql.startsWith("/*", at)) {
                int end = sql.indexOf("*/", at + 2);
                if (end < 0) {
                    throw new UnexpectedSqlException();
                }
                at = end + 2;
            } else if (inVersionComment && sql.startsWith("*/", at)) {
                inVersionComment = false;
                at += 2;
            } else {
                return;
            }
        }
    }

    /** A versioned comment's body always counts, since the server blanks the "!" of one that it skipped. */
    private void enterVersionComment() {
        inVersionComment = true;
        at = sql.indexOf('!', at) + 1;
        int digits = 0;
        while (digits < 6 && isDigit(charAt(at + digits))) {
            digits++;
        }
        at += digits >= 5 ? digits : 0;
    }

    private char charAt(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }
}
