package dev.millrace.chaos;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What happened when, and the folder that keeps it beside the logs. Thread-safe. */
final class Timeline {
    private static final String FILE = "timeline.txt";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS ");

    private final Path folder;
    private final Consumer<String> echo;

    /** Empties the folder of an earlier run. */
    Timeline(Path folder, Consumer<String> echo) {
        this.folder = folder;
        this.echo = echo;
        attempt("empty " + folder, () -> {
            try (Stream<Path> files = Files.walk(Files.createDirectories(folder))) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
            return Files.createDirectories(folder);
        });
    }

    void note(String event) {
        echo.accept(log(FILE, event));
    }

    /** Adds a line to another file, with the time in UTC. */
    synchronized String log(String file, String event) {
        String line = LocalTime.now(ZoneOffset.UTC).format(TIME) + event;
        attempt("write " + file, () -> Files.writeString(folder.resolve(file), line + "\n", CREATE, APPEND));
        return line;
    }

    void keep(String file, CharSequence content) {
        attempt("write " + file, () -> Files.writeString(folder.resolve(file), content));
    }

    synchronized String text() {
        return attempt("read " + FILE, () -> Files.readString(folder.resolve(FILE)));
    }

    Path folder() {
        return folder;
    }
}
