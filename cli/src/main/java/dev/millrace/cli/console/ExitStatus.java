package dev.millrace.cli.console;

/** The command's exit statuses. */
public final class ExitStatus {
    public static final int GOOD = 0;
    /** The command found a difference or a problem, which is what it was asked to look for. */
    public static final int FINDING = 1;

    public static final int ERROR = 2;

    private ExitStatus() {}
}
