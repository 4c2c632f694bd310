package dev.millrace.cli.console;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Ends a command with {@link ExitStatus#ERROR}. Its message names the cause and the remedy, and holds no secret. */
public final class CommandException extends RuntimeException {
    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Describes any exception in one line for the user. */
    public static String describe(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            return "Out of memory. Allow more, as with JAVA_OPTS=-Xmx2g.";
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist.";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied.";
        }
        Throwable cause = failure.getCause();
        String message = failure.getMessage();
        if (cause != null && (message == null || message.equals(cause.toString()))) {
            return describe(cause);
        }
        return Objects.requireNonNullElse(message, failure.toString()).strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
