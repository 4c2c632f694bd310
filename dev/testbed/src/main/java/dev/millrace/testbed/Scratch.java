package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted on {@link #delete()}, or when this JVM ends in any way. */
final class Scratch {
    // The pipe from this JVM closes when the JVM dies. The second try follows a server's last write.
    private static final String JANITOR =
            "trap '' HUP INT TERM; read -r _; rm -rf \"$0\" || { sleep 5; rm -rf \"$0\"; }";

    private final Path folder;
    private final Process janitor;

    Scratch(String name) {
        folder = attempt("make a temporary folder", () -> Files.createTempDirectory("millrace-" + name + "-"));
        ProcessBuilder command = new Command("sh", "-c", JANITOR, folder).builder();
        janitor = attempt("run sh", command.redirectOutput(Redirect.DISCARD)::start);
    }

    Path folder() {
        return folder;
    }

    Path write(String name, String content) {
        return attempt("write " + name, () -> Files.writeString(folder.resolve(name), content));
    }

    void delete() {
        attempt("delete " + folder, () -> {
            janitor.getOutputStream().close();
            return janitor.waitFor();
        });
    }
}
