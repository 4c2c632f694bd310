package dev.millrace.cli.console;

import java.io.Console;
import org.jspecify.annotations.Nullable;

/** Asks the person at the terminal. In a script nobody is there, and each question gets its default. */
public final class Questions {
    private final @Nullable Console console;

    public Questions(CommandOutput output) {
        console = output.isTerminal() ? System.console() : null;
    }

    public boolean canAsk() {
        return console != null;
    }

    public String ask(String question, String byDefault) {
        if (console == null) {
            return byDefault;
        }
        String answer = answered(
                        console.readLine("%s%s: ", question, byDefault.isEmpty() ? "" : " [" + byDefault + "]"))
                .strip();
        return answer.isEmpty() ? byDefault : answer;
    }

    /** Only a typed yes counts. */
    public boolean confirms(String question) {
        return ask(question + " yes or no", "no").matches("(?i)y(es)?");
    }

    /** The answer is not shown as it is typed. */
    public String askSecret(String question) {
        return console == null ? "" : new String(answered(console.readPassword("%s: ", question)));
    }

    private static <T> T answered(@Nullable T answer) {
        if (answer == null) {
            throw new CommandException("There was no answer, so nothing was changed.");
        }
        return answer;
    }
}
