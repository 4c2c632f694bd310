package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Folders that are filled once, however many threads and JVMs ask for them at the same time. */
record Cache(Path root) {
    static final Cache SHARED = new Cache(location());

    // A file lock excludes other processes only.
    private static final Map<Path, Object> MONITORS = new ConcurrentHashMap<>();

    interface Filler {
        void fill(Path folder) throws IOException;
    }

    /** The folder {@code name}; {@code filler} finds it empty, and is called again next time if it fails. */
    Path folder(String name, Filler filler) {
        Path folder = root.resolve(name);
        synchronized (MONITORS.computeIfAbsent(folder, key -> new Object())) {
            return attempt("fetch " + name, () -> fillOnce(folder, filler));
        }
    }

    private Path fillOnce(Path folder, Filler filler) throws IOException {
        Files.createDirectories(root);
        Path done = Path.of(folder + ".done");
        try (FileChannel lock = FileChannel.open(Path.of(folder + ".lock"), CREATE, WRITE)) {
            lock.lock();
            if (!Files.exists(done) || !Files.exists(folder)) {
                System.err.println("Preparing " + folder + " (first use only)");
                new Command("rm", "-rf", done, folder).run();
                filler.fill(Files.createDirectory(folder));
                Files.createFile(done);
            }
        }
        return folder;
    }

    private static Path location() {
        String chosen = System.getenv().getOrDefault("MILLRACE_CACHE", "").strip();
        return chosen.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".cache", "millrace")
                : Path.of(chosen).toAbsolutePath();
    }
}
