package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.Problem;
import org.apache.kafka.connect.errors.ConnectException;

/** A setting does not fit the others, or the server. Validation reports it, and it stops a task. */
final class UnfitException extends ConnectException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    UnfitException(String setting, String message) {
        super(setting + ": " + message);
        problem = new Problem(setting, message);
    }

    Problem problem() {
        return problem;
    }
}
