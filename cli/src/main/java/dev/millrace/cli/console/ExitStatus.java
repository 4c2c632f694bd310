package dev.millrace.cli.console;

/** The command's exit statuses. */
public final class ExitStatus {
    public static final int GOOD = 0;
    /** A difference, or something else that the user asked to have found. */
    public static final int FINDING = 1;

    public static final int ERROR = 2;

    private ExitStatus() {}
}
