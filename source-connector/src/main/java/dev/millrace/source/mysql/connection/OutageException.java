package dev.millrace.source.mysql.connection;

import java.sql.SQLException;

/** A failure that the server did not report itself, and that waiting may cure. */
public final class OutageException extends SQLException {
    public OutageException(String message) {
        super(message);
    }
}
