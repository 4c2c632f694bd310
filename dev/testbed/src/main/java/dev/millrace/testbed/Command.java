package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A program with its arguments. */
final class Command {
    private static final int TAIL_CHARACTERS = 4000;

    private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>()).redirectErrorStream(true);

    /** Each word is a string, a path or a collection of them. */
    Command(Object... words) {
        for (Object word : words) {
            Collection<?> parts = word instanceof Collection<?> many ? many : List.of(word);
            parts.forEach(part -> builder.command().add(part.toString()));
        }
    }

    Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    Command with(Map<String, String> environment) {
        builder.environment().putAll(environment);
        return this;
    }

    ProcessBuilder builder() {
        return builder;
    }

    /** Runs to the end and returns the output; a non-zero status is a failure. */
    String run() {
        return attempt("run " + builder.command().get(0), () -> {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new TestbedException(String.join(" ", builder.command()) + " failed:\n" + tail(output));
            }
            return output;
        });
    }

    static String tail(String text) {
        return text.substring(Math.max(0, text.length() - TAIL_CHARACTERS));
    }
}
