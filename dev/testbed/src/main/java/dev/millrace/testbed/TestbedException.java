package dev.millrace.testbed;

import java.util.concurrent.Callable;

/** A server could not be fetched, started or spoken to. */
public final class TestbedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public TestbedException(String message) {
        super(message);
    }

    public TestbedException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Runs {@code action}, and reports a checked failure as "Cannot {@code purpose}". */
    public static <T> T attempt(String purpose, Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new TestbedException("Cannot " + purpose + ": " + e, e);
        }
    }
}
