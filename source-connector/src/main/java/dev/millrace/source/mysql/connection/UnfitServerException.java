package dev.millrace.source.mysql.connection;

import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** Stops a running task whose server no longer passes the checks. */
public final class UnfitServerException extends ConnectException {
    private static final long serialVersionUID = 1L;

    private final boolean hidesChanges;

    private UnfitServerException(String context, List<Problem> problems) {
        super(context + " " + Problem.report(problems));
        hidesChanges = problems.stream().anyMatch(Problem::hidesChanges);
    }

    /** {@code context} is a sentence that says what cannot be done. */
    public static void throwIfAny(String context, List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new UnfitServerException(context, problems);
        }
    }

    /** Whether changes may have been kept out of the binlog. */
    public boolean hidesChanges() {
        return hidesChanges;
    }
}
