package dev.millrace.source.mysql.connection;

import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** Stops a running task whose server no longer passes the checks. */
public final class ServerCheckException extends ConnectException {
    private final boolean hidesChanges;

    private ServerCheckException(String context, List<ServerProblem> problems) {
        super(context + " " + ServerProblem.report(problems));
        hidesChanges = problems.stream().anyMatch(ServerProblem::hidesChanges);
    }

    /** {@code context} is a sentence that says what cannot be done. */
    public static void throwIfAny(String context, List<ServerProblem> problems) {
        if (!problems.isEmpty()) {
            throw new ServerCheckException(context, problems);
        }
    }

    /** Whether changes may have been kept out of the binlog. */
    public boolean hidesChanges() {
        return hidesChanges;
    }
}
