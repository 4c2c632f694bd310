package dev.millrace.cli.console;

/** Writes the arguments of the commands that we suggest. */
public final class ShellWords {
    private ShellWords() {}

    /** Names come from servers and may hold anything, so one that a shell would act on is quoted. */
    public static String quote(String word) {
        return word.matches("[\\w.:/@%+=,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
