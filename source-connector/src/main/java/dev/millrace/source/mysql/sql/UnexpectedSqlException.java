package dev.millrace.source.mysql.sql;

/** The SQL is not in a form that we know. The message never quotes it, because it may hold row values. */
public final class UnexpectedSqlException extends RuntimeException {
    UnexpectedSqlException() {
        super("Unexpected SQL", null, false, false);
    }
}
