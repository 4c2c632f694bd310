package dev.millrace.source.mysql.sql;

/** The text is not in a form that we know. It never quotes the text, which may hold row values. */
public final class UnexpectedSqlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnexpectedSqlException() {
        super("Unexpected SQL", null, false, false);
    }
}
