package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.ServerProblem;
import org.apache.kafka.connect.errors.ConnectException;

/** A setting does not fit the others, or the server. Validation reports it, and it stops a task. */
final class PollSettingException extends ConnectException {
    private static final long serialVersionUID = 1;

    private final transient ServerProblem problem;

    PollSettingException(String setting, String message) {
        super(setting + ": " + message);
        problem = new ServerProblem(setting, message);
    }

    ServerProblem problem() {
        return problem;
    }
}
